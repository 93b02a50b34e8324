"""``python -m tabletop_rules`` is the ``tabletop`` command."""

from tabletop_rules.cli import main

if __name__ == "__main__":
    main()
