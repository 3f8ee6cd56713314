"""Which edition of the dealer is running. Every command takes it from here, and hands it down."""

from dealer import home
from dealer.edition import FULL, Edition, Kit

EDITION: Edition = Kit() if home.is_installed(home.KIT_LAB) else FULL
