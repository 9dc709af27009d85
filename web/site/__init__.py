"""The public record as static pages."""
