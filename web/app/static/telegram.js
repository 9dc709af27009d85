// The few things that the app needs of Telegram's client. In a plain browser they do nothing.

const launch = new URLSearchParams(location.hash.includes("tgWebAppData=") ? location.hash.slice(1) : remembered());
const COLOURS = {
  secondary_bg_color: "page", section_bg_color: "card", text_color: "text", link_color: "link",
  button_color: "button", button_text_color: "on-button",
};
const WEB_CLIENT = "https://web.telegram.org";

export const initData = launch.get("tgWebAppData") ?? "";
export const user = JSON.parse(new URLSearchParams(initData).get("user") ?? "{}");

function remembered() {
  try {
    return sessionStorage.getItem("launch") ?? "";
  } catch {
    return ""; // a frame may be refused storage
  }
}

function send(eventType, eventData = {}) {
  if (window.TelegramWebviewProxy) window.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  else if (window.external?.notify) window.external.notify(JSON.stringify({ eventType, eventData }));
  else if (window.parent !== window) window.parent.postMessage(JSON.stringify({ eventType, eventData }), WEB_CLIENT);
}

function paint(theme) {
  if (!/^#[0-9a-f]{6}$/i.test(theme?.bg_color ?? "")) return;
  const [red, green, blue] = theme.bg_color.match(/\w\w/g).map((part) => parseInt(part, 16));
  const root = document.documentElement;
  root.dataset.scheme = 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "dark" : "light";
  for (const [theirs, ours] of Object.entries(COLOURS)) {
    root.style.setProperty(`--${ours}`, theme[theirs] ?? (theirs.endsWith("bg_color") ? theme.bg_color : ""));
  }
}

function receive(eventType, eventData) {
  if (eventType === "theme_changed") paint(eventData?.theme_params);
  if (eventType === "back_button_pressed") document.querySelector("a.back")?.click();
}

export function start() {
  if (!initData) return;
  try {
    sessionStorage.setItem("launch", launch); // for a reload, as the address then names a screen
  } catch {}
  window.Telegram = { WebView: { receiveEvent: receive } };
  window.TelegramGameProxy = { receiveEvent: receive };
  addEventListener("message", ({ origin, data }) => {
    if (origin !== WEB_CLIENT) return;
    const { eventType, eventData } = JSON.parse(data);
    receive(eventType, eventData);
  });
  paint(JSON.parse(launch.get("tgWebAppThemeParams") ?? "{}"));
  send("web_app_ready");
  send("web_app_expand");
}

export function showBack(isVisible) {
  if (initData) send("web_app_setup_back_button", { is_visible: isVisible });
}

export function openLink(url) {
  if (initData) send("web_app_open_link", { url });
  else window.open(url, "_blank", "noopener");
}

export function download(url) {
  const canDownload = parseFloat(launch.get("tgWebAppVersion")) >= 8 && url.protocol === "https:";
  const name = decodeURIComponent(url.pathname.split("/").pop());
  if (!initData) location.assign(url);
  else if (canDownload) send("web_app_request_file_download", { url: url.href, file_name: name });
  else openLink(url.href);
}
