"""The Telegram Mini App: a page that holds nothing of any chat, and the screens that it fetches."""
