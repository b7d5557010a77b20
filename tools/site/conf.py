"""Sphinx settings for the web book."""

project = html_title = "Nonlinear modeling, cross-validation and regularization"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

nb_execution_mode = "off"  # the saved outputs are the ones that nbval checks
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
mathjax_path = "mathjax/tex-svg-full.js"

default_role = "code"
autodoc_typehints = "none"
napoleon_use_ivar = True

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
}
html_static_path = ["static"]
html_css_files = ["book.css"]
html_copy_source = False
