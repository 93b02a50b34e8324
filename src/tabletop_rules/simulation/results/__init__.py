"""What each experiment gives back, and how that shows as text, HTML, JSON and a figure."""
