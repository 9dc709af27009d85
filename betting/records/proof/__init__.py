"""The public record as a SHA-256 chain, and its check."""
