"""What several features' plots share. matplotlib loads on first use."""
