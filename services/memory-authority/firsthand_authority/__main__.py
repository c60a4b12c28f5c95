from firsthand import home, serving
from firsthand_authority.server import opened

if __name__ == "__main__":
    serving.run(home.AUTHORITY, opened)
