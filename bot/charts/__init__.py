"""Pictures, sized for a phone."""
