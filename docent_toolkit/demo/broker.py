"""A real Mosquitto, with passwords."""

import getpass
import subprocess

from ..rehearsal import HOST
from .process import Server
from .state import State

USERS = ("homeassistant", "frigate", "operator")


class Broker(Server):
    """The demo's MQTT broker."""

    def __init__(self, state: State) -> None:
        self.passwords = {user: state.secret(f"mqtt/{user}") for user in USERS}
        port = state.port("mqtt", 1883)
        passwords = state.folder / "mosquitto.passwords"
        passwords.touch(mode=0o600)
        passwords.write_text("".join(f"{u}:{p}\n" for u, p in self.passwords.items()))
        subprocess.run(["mosquitto_passwd", "-U", passwords], check=True)
        settings = state.folder / "mosquitto.conf"
        settings.write_text(
            f"listener {port} {HOST}\n"
            "allow_anonymous false\n"
            f"password_file {passwords}\n"
            "set_tcp_nodelay true\n"
            # Started as root, it would become a user who cannot read the passwords.
            f"user {getpass.getuser()}\n"
        )
        log = state.folder / "mosquitto.log"
        super().__init__("Mosquitto", ["mosquitto", "-c", settings], port, log)
