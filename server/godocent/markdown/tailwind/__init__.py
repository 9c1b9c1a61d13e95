"""What only Tailwind's documentation needs."""
