"""A view as a picture in HTML and CSS: the table of `tabletop serve`, and of a notebook."""
