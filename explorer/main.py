from paretoscope_explorer.page import serve_page

serve_page()
