"""How each web framework declares routes. `listed` names them."""
