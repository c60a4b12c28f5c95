from firsthand import home, serving
from firsthand_gateway.server import opened

if __name__ == "__main__":
    serving.run(home.GATEWAY, opened)
