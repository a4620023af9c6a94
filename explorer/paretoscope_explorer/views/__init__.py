"""Parts of the page. Each talks to the state, never to another view."""
