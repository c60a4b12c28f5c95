from firsthand import home
from firsthand.rpc import server
from firsthand_authority.server import opened

if __name__ == "__main__":
    server.run(home.AUTHORITY, opened)
