"""Each case is a small application, and every endpoint that it declares with its handler."""

from firsthand_indexer.domains.http.domain import HttpDomain


def test_flask(check):
    files = {
        "shop/__init__.py": """
            from flask import Blueprint, Flask
            def create_app():
                app = Flask(__name__)
                from . import orders, pages
                api = Blueprint("api", __name__, url_prefix="/ignored")
                api.register_blueprint(orders.bp)
                for version in ("v1", "v2"):
                    app.register_blueprint(api, url_prefix=f"/{version}", name=version)
                pages.install(app, "/pages")
                app.register_blueprint(pages.bp, url_prefix=computed())
                return app
        """,
        "shop/orders.py": """
            from flask import Blueprint
            bp = Blueprint("orders", __name__, url_prefix="/orders")
            @bp.route("/<int:id>", methods=("GET", "put"))
            @login_required
            def one(id): ...
            @bp.post("")
            def add(): ...
            @mock.patch("os.getcwd")
            def no_route(): ...
        """,
        "shop/pages.py": """
            from flask import Blueprint
            bp = Blueprint("pages", __name__)
            class Page(MethodView):
                def delete(self, name): ...
            def install(app, prefix):
                app.add_url_rule(prefix + "/<path:name>", view_func=Page.as_view("page"))
            help = Namespace("help")
            Api(Blueprint("rest", __name__, url_prefix="/rest")).add_namespace(help)
            @help.route("/<topic>")
            class Topic(Resource):
                def put(self, topic): ...
            @bp.route(f"{computed()}/<path:anything>")
            @bp.route("/about")
            def about(): ...
        """,
        "tests/test_shop.py": '@app.route("/only-in-a-test")\ndef probe(): ...',
    }
    check(
        files,
        """
        GET /v1/orders/{id} -> one
        PUT /v1/orders/{id} -> one
        POST /v1/orders -> add
        GET /v2/orders/{id} -> one
        PUT /v2/orders/{id} -> one
        POST /v2/orders -> add
        DELETE /pages/{name...} -> Page.delete
        GET /about -> about?
        PUT /rest/help/{topic} -> Topic.put
        """,
    )


def test_fastapi(check):
    files = {
        "config.py": 'class Settings:\n    API: str = "/api"\nsettings = Settings()',
        "orders.py": """
            import fastapi
            router = fastapi.APIRouter(prefix="/orders")
            @router.get("")
            async def listed(): ...
            @router.api_route(path="/{name:path}", methods=["PATCH"])
            def patch(): ...
        """,
        "main.py": """
            from config import settings
            from orders import router as orders
            def health(): ...
            def make_admin():
                admin = FastAPI()
                admin.add_api_route("/health", health)
                return admin
            app = FastAPI()
            app.include_router(orders, prefix=settings.API)
            app.mount("/admin", make_admin())
        """,
    }
    check(
        files,
        """
        GET /api/orders -> listed
        PATCH /api/orders/{name...} -> patch
        GET /admin/health -> health
        """,
    )


def test_django(check):
    files = {
        "site/config/urls.py": """
            urlpatterns = [path("shop/", include("shop.urls")), path("admin/", admin.site.urls)]
        """,
        "site/shop/__init__.py": "",
        "site/shop/urls.py": r"""
            from . import views
            router = DefaultRouter()
            router.register("items", views.Items)
            nested = [path("pay/", login_required(views.pay))]
            urlpatterns = [
                path("", views.index),
                path("<int:pk>/", include((nested, "nested"))),
                path("api/", include(router.urls)),
            ]
            urlpatterns += [re_path(r"^(?P<year>[0-9]{4})/report\.csv$", views.Report.as_view())]
        """,
        "site/shop/views.py": """
            def index(request): ...
            @require_POST
            def pay(request, pk): ...
            class Report(View):
                def get(self, request): ...
            class Items(viewsets.ReadOnlyModelViewSet):
                lookup_field = "slug"
                def list(self, request): ...
                @action(detail=True, methods=["post"], url_path="mark-sold")
                def sold(self, request): ...
        """,
    }
    check(
        files,
        """
        ANY /shop/ -> index
        POST /shop/{pk}/pay/ -> pay
        GET /shop/{year}/report.csv -> Report.get
        GET /shop/api/items/ -> Items.list
        GET /shop/api/items/{slug}/ -> Items
        POST /shop/api/items/{slug}/mark-sold/ -> Items.sold
        """,
    )


def test_express(check):
    files = {
        "app.js": """
            const app = require("express")();
            const PREFIX = process.env.PREFIX || "/api";
            app.set("a", 1); app.get("env");
            app.use(PREFIX, cors(), require("./routes"));
            require("./routes/health")(app);
        """,
        "routes/index.js": """
            const router = express.Router();
            const table = [{ at: "/orders", to: require("./orders") }];
            table.forEach((e) => { router.use(e.at, e.to) });
            module.exports = router;
        """,
        "routes/health.js": """
            module.exports = function (app) {
              app.all("/health", (req, res) => {});
            };
        """,
        "routes/orders.js": """
            const { Router } = require("express");
            const orders = require("../controllers");
            const router = Router();
            router.route("/").get(auth, orders.list).post(orders.add);
            router.delete("/:id(\\\\d+)", wrap(orders.list));
            module.exports = router;
        """,
        "controllers.js": """
            function list() {}
            const add = wrap(async () => {
            });
            module.exports = { list, add };
        """,
        "client.js": 'const body = () => 1;\napi.post("/orders", body()); a.get("/x", {});',
        "users.ts": """
            export class Users {
              public router = Router();
              constructor() { this.wire(); }
              wire() { this.router.get("/:id?", this.show.bind(this)); }
              show() {}
            }
        """,
        "main.ts": """
            import { Users } from "./users";
            const app = express();
            app.use("/users", new Users().router);
        """,
    }
    check(
        files,
        """
        GET /api/orders -> list
        POST /api/orders -> add
        DELETE /api/orders/{id} -> list
        ANY /health -> default.all /health
        GET /users/{id?} -> Users.show
        """,
    )


def test_hono(check):
    files = {
        "src/books.ts": """
            const books = new Hono()
              .get("/", (c) => c.text("all"))
              .put("/:id{[0-9]+}", (c) => c.text("one"));
            books.on(["PURGE"], "/cache", purge);
            function purge() {}
            export default books;
        """,
        "src/index.ts": """
            import books from "./books.js";
            const app = new Hono<{ Bindings: Env }>().basePath("/api");
            app.route("/books", books);
        """,
    }
    check(
        files,
        """
        GET /api/books -> get /
        PUT /api/books/{id} -> put /:id{[0-9]+}
        PURGE /api/books/cache -> purge
        """,
    )


def test_net_http(check):
    files = {
        "go.mod": "module example.com/shop",
        "main.go": """
            package main
            import ("net/http"; "example.com/shop/orders")
            const version = "/v1"
            func home(w http.ResponseWriter, r *http.Request) {}
            func open() *Store { return nil }
            func files(s *Store) http.Handler { return nil }
            func main() {
                api := http.NewServeMux()
                (&orders.Server{}).Register(api)
                http.Handle(version+"/", logged(http.StripPrefix(version, api)))
                http.HandleFunc("GET example.com/{$}", home)
                http.HandleFunc(http.MethodPut+fmt.Sprintf(" %s/home", version), home)
                http.Handle("/files/", files(open()))
            }
        """,
        "orders/orders.go": """
            package orders
            type Server struct{}
            func (s *Server) show(w http.ResponseWriter, r *http.Request) {}
            func (s *Server) Register(mux *http.ServeMux) {
                mux.Handle("GET /orders/{id}", auth(http.HandlerFunc(s.show)))
            }
        """,
    }
    check(
        files,
        """
        GET /v1/orders/{id} -> Server.show
        GET / -> home
        PUT /v1/home -> home
        ANY /files/ -> files
        """,
    )


def test_laravel(check):
    files = {
        "bootstrap/app.php": """<?php
            return Application::configure()
                ->withRouting(api: __DIR__.'/../routes/api.php', apiPrefix: 'rest')->create();
        """,
        "routes/api.php": """<?php
            use App\\Orders;
            Route::middleware('auth')->prefix('v1')->group(function () {
                Route::apiResource('shops.orders', Orders::class)->only(['index', 'update']);
                Route::group(['prefix' => 'admin'], function () { require __DIR__.'/admin.php'; });
            });
        """,
        "routes/admin.php": """<?php
            Route::controller(\\App\\Orders::class)
                ->group(fn () => Route::post('/redo/{id?}', 'update'));
        """,
        "routes/web.php": """<?php
            use App\\Orders;
            Route::get('/', [Orders::class, 'index'])->name('home');
            Route::match(['put'], 'old', 'Orders@update');
            Route::any('single', Orders::class);
        """,
        "app/Orders.php": """<?php namespace App;
            class Orders {
                function index() {}
                function update() {}
                function __invoke() {}
            }
        """,
    }
    check(
        files,
        """
        GET /rest/v1/shops/{shop}/orders -> Orders.index
        PUT /rest/v1/shops/{shop}/orders/{order} -> Orders.update
        PATCH /rest/v1/shops/{shop}/orders/{order} -> Orders.update
        POST /rest/v1/admin/redo/{id?} -> Orders.update
        GET / -> Orders.index
        PUT /old -> Orders.update
        ANY /single -> Orders.__invoke
        """,
    )


def test_routes_follow_an_edit_in_another_file(check):
    files = {
        "config.py": 'PREFIX = "/a"',
        "app.py": 'from config import PREFIX\n@app.route(PREFIX + "/é")\ndef f(): ...',
    }
    app = check(files, "GET /a/é -> f")
    app.write({"config.py": 'PREFIX = "/b"'})
    assert [link.target for link in app.links("http", "serves")] == ["endpoint:GET /b/é"]
    app.write({"app.py": ""})
    assert app.links("http", "serves") == []


def test_wiring_that_goes_round_in_circles_ends(check):
    source = """
        a, b = None, None
        a = APIRouter()
        b = APIRouter()
        a.include_router(b, prefix="/b")
        b.include_router(a, prefix="/a")
        def again(router):
            again(router)
            @router.get("/x")
            def x(): ...
        again(b)
    """
    check({"app.py": source}, "GET /b/x -> again.x")


def test_an_endpoint_may_be_typed_in_any_spelling(check):
    source = """
        @app.route("/orders/<int:id>/", methods=["POST"])
        def one(id): ...
        @app.route("/orders/new")
        def new(): ...
    """
    view = check({"app.py": source}, "POST /orders/{id}/ -> one\nGET /orders/new -> new").view()

    def meant(typed):
        found = view.domain(HttpDomain).definition(view, typed)
        return found and found.node

    for typed in ("POST /orders/<int:id>/", "post /orders/:n", "/orders/{n}", "POST /orders/7?a=b"):
        assert meant(typed) == "endpoint:POST /orders/{id}/"
    assert meant("HEAD /orders/new") == "endpoint:GET /orders/new"
    for typed in ("POST /orders/seven", "GET /orders/{id}", "GET /", ""):
        assert meant(typed) is None
