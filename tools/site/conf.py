"""Sphinx settings for the web book."""

from html import escape

from pdlib import _course

project = html_title = _course.read().heading
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

nb_execution_mode = "off"  # the saved outputs are the ones that nbval checks
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
mathjax_path = "mathjax/tex-svg-full.js"

smartquotes_action = "De"  # no curly quotes: "median" is code, and must survive copying
default_role = "code"
autodoc_typehints = "none"
napoleon_custom_sections = [("Attributes", "params_style")]  # two may share a description
napoleon_use_param = False  # or parameters that share a description each repeat it
strip_signature_backslash = True  # or Napoleon takes theta_ for a link, and drops the underscore

html_theme = "sphinx_book_theme"
html_theme_options = {
    "logo": {"text": escape(html_title)},  # the theme would read the title as HTML
    "use_download_button": False,
    "back_to_top_button": False,  # on a phone it covers a figure's legend
    "footer_content_items": [],
    "navbar_persistent": [],
}
html_static_path = ["static"]
html_css_files = ["book.css", "player.css", "enlarge.css"]
html_js_files = ["search.js", "drawer.js", "wide.js", "player.js", "enlarge.js"]
html_copy_source = False
