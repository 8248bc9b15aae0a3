"""What a visit changes, and why. It decides; `store` holds the SQL."""
