"""A small application for each shape's frameworks, and every endpoint that it declares."""

import pytest

GO = {"go.mod": "module example.com/shop"}


def test_chi(check):
    source = """
        package main
        import ("net/http"; "github.com/go-chi/chi/v5")
        func ping(w http.ResponseWriter, r *http.Request) {}
        func admin() http.Handler {
            r := chi.NewRouter()
            r.With(auth).Delete("/users/{id:[0-9]+}", ping)
            return r
        }
        func books(r chi.Router) { r.Get("/", ping); r.Method("PUT", "/*", ping) }
        func plugin(r chi.Router) { r.Post("/hook", ping) }
        func main() {
            r := chi.NewRouter()
            r.Route("/v2", func(r chi.Router) {
                r.HandleFunc("/ping", ping)
                r.Group(func(g chi.Router) { g.Route("/books", books) })
            })
            r.Mount("/admin", logged(admin()))
            r.Route(settings.Prefix, func(r chi.Router) { r.Get("/far", ping) })
            r.Get("/near", ping)
        }
    """
    app = check(
        {**GO, "main.go": source},
        """
        ANY /v2/ping -> ping
        GET /v2/books -> ping
        PUT /v2/books/* -> ping
        DELETE /admin/users/{id} -> ping
        GET /near -> ping
        GET /far -> ping?
        POST /hook -> ping?
        """,
    )
    doubts = {link.detail for link in app.links("http", "serves") if link.confidence < 0.8}
    assert doubts == {"chi route, its prefix is not known"}


def test_gin_and_echo(check):
    files = {
        "gin/main.go": """
            package main
            import "github.com/gin-gonic/gin"
            type Module interface { Register(g *gin.RouterGroup) }
            type Orders struct{}
            func (o Orders) show(c *gin.Context) {}
            func (o Orders) Register(g *gin.RouterGroup) { g.GET("/:id", auth(), o.show) }
            func wire(m Module) { m.Register(gin.Default().Group("/api").Use(x).Group("orders")) }
        """,
        "echo/main.go": """
            package main
            import "github.com/labstack/echo/v4"
            func add(c echo.Context) error { return nil }
            func guard(next echo.HandlerFunc) echo.HandlerFunc { return next }
            func main() {
                e := echo.New()
                g := e.Group("/v1")
                g.POST("", add, guard)
                e.Add(http.MethodPut, "/files/*", add)
            }
        """,
    }
    check(
        {**GO, **files},
        """
        GET /api/orders/{id} -> Orders.show
        POST /v1 -> add
        PUT /files/* -> add
        """,
    )


def test_a_clients_call_with_a_callback_is_no_route(check):
    source = """
        import axios from "axios"
        $.get("/boats", function (rows) {})
        request.get("/ships", (error, response) => {})
        axios.get("/rafts", c => c)
        module.exports = (thing) => thing.get("/real", (req, res) => {})
    """
    check({"list.js": source}, "GET /real -> default.get /real")


def test_fastify(check):
    files = {
        "src/app.ts": """
            import Fastify from "fastify"
            import path from "node:path"
            import users from "./users"
            const app = Fastify()
            app.register((v1) => { v1.register(users, { prefix: "/users" }) }, { prefix: "/v1" })
               .register(load, { dir: path.join(__dirname, "routes"), options: { prefix: "/x" } })
        """,
        "src/users.ts": """
            import type { FastifyInstance } from "fastify"
            function show() {}
            export default async function (f: FastifyInstance) {
              f.get("/:id", { schema }, show)
              f.route({ method: ["PUT", "PATCH"], url: "/", handler: show })
              f.delete("/", { handler: show })
            }
        """,
        "src/routes/up.js": """
            function up(request) {}
            export default (s) => s.route({ method: "GET", url: "/up", handler: up })
        """,
        "src/routes/shops/_shop/index.js": """
            function list() {}
            module.exports = async function (fastify) { fastify.get("/items", list) }
        """,
    }
    check(
        files,
        """
        GET /v1/users/{id} -> show
        PUT /v1/users -> show
        PATCH /v1/users -> show
        DELETE /v1/users -> show
        GET /x/up -> up
        GET /x/shops/{shop}/items -> list
        """,
    )


def test_nest(check):
    files = {
        "src/main.ts": """
            async function start() {
              app.setGlobalPrefix(config.get("app.prefix"), { exclude: ["health"] })
              app.enableVersioning({ type: VersioningType.URI })
            }
            registerAs("app", () => ({ prefix: process.env.PREFIX || "api" }))
            RouterModule.register([{ path: "zoo", children: [{ path: "a", module: Birds }] }])
        """,
        "src/birds.ts": """
            enum Paths { Birds = "birds" }
            class Crud { @Delete(":id") remove() {} }
            @Controller({ path: Paths.Birds, version: "1" })
            export class BirdsController extends Crud {
              @Get(":ring") one() {}
              @Version("2") @Post() add() {}
              helper() {}
            }
            @Module({ controllers: [BirdsController] }) export class Birds {}
            @Controller() export class Health { @Get("health") check() {} }
        """,
    }
    check(
        files,
        """
        GET /api/v1/zoo/a/birds/{ring} -> BirdsController.one
        POST /api/v2/zoo/a/birds -> BirdsController.add
        DELETE /api/v1/zoo/a/birds/{id} -> Crud.remove
        GET /health -> Health.check
        """,
    )


def test_routes_by_file(check):
    files = {
        "next/package.json": '{"dependencies": {"next": "15"}}',
        "next/src/app/(shop)/api/[id]/route.ts": """
            export async function GET() {}
            const both = () => {}
            export { both as POST }
        """,
        "next/src/app/docs/[[...slug]]/page.tsx": "export default function Docs() {}",
        "next/src/app/_private/route.ts": "export function GET() {}",
        "next/pages/api/old/index.js": "export default function old() {}",
        "next/pages/_app.js": "export default function App() {}",
        "nuxt/nuxt.config.ts": "",
        "nuxt/server/api/todos/[id].patch.ts": "export default function change() {}",
        "nuxt/server/routes/feed.xml.ts": "export default function feed() {}",
        "kit/package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
        "kit/src/routes/[[lang]]/@[n=int]/+server.ts": "export const PUT = () => {}",
        "kit/src/routes/login/+page.server.js": "export const actions = {}",
        "plain/app/api/route.ts": "export function GET() {}",
    }
    check(
        files,
        """
        GET /api/{id} -> GET
        POST /api/{id} -> both
        GET /docs/{slug...} -> Docs
        ANY /api/old -> old
        PATCH /api/todos/{id} -> change
        ANY /feed.xml -> feed
        PUT /{lang?}/@{n} -> PUT
        POST /login -> actions
        """,
    )


def test_trpc(check):
    files = {
        "post.ts": """
            function find() {}
            export const post = createTRPCRouter({
              byId: publicProcedure.input(z.string()).query(find),
              add: publicProcedure.mutation(() => 1),
            })
        """,
        "root.ts": """
            import { post } from "./post"
            import { fetchRequestHandler } from "@trpc/server/adapters/fetch"
            export const root = t.router({ post })
            const handler = (req) => fetchRequestHandler({ endpoint: "/api/trpc", router: root })
        """,
        "page.tsx": """
            import { api } from "~/trpc/react"
            function Page() { const { data } = api.post.byId.useQuery("1") }
            function Form() { const trpc = useTRPC(); useMutation(trpc.post.add.mutationOptions()) }
        """,
    }
    check(
        files,
        "GET /api/trpc/post.byId -> find\nPOST /api/trpc/post.add -> mutation add",
        "GET /api/trpc/post.byId <- Page\nPOST /api/trpc/post.add <- Form",
    )


def test_trpc_under_the_adapter_of_another_package(check):
    files = {
        "root.ts": """
            function find() {}
            export const root = t.router({ byId: procedure.query(find) })
        """,
        "hooks.server.ts": """
            import { root } from "./root"
            import { createTRPCHandle } from "trpc-sveltekit"
            export const handle = createTRPCHandle({ router: root, url: "/rpc" })
        """,
    }
    check(files, "GET /rpc/byId -> find")


@pytest.mark.parametrize(
    "heading",
    [
        '@RestController\n@RequestMapping("/a")\nclass A',
        '@RequestMapping("/a")\n@RestController\nopen class A',
        '@RestController\n@RequestMapping("/a")\n@Tag(name = T)\nclass A',
        '@RestController\n@RequestMapping(value = ["/a"])\nclass A(@Value($$"${#{b}}") val b: B)',
        '@RestController\n@RequestMapping("/a")\nclass A(val b: Map<@Size(max = 1) K, @Valid V,>)',
    ],
)
def test_controllers_that_kotlins_grammar_misreads(check, heading):
    body = ' {\n  @GetMapping("/x")\n  fun f() = 1\n}\n\ndata class B(val x: Int)\n'
    check({"A.kt": f"package p\n{heading}{body}"}, "GET /a/x -> A.f")


def test_asp_net_takes_a_word_in_either_case(check):
    files = {
        "Search.cs": """
            [Route("api/[controller]")]
            public class SearchController : ControllerBase {
                [HttpGet("search")] public string All() => "";
                [HttpGet("{id}")] public string One() => "";
            }
        """,
        "find.ts": 'function find() { fetch("/api/search/search") }',
    }
    check(files, requested="GET /api/Search/search <- find")


def test_a_router_is_known_by_the_type_of_the_parameter_that_takes_it(check):
    source = """
        package main
        import ("github.com/labstack/echo/v5"; "example.com/kit")
        func list(c *echo.Context) {}
        func wire(e *echo.Echo) { e.Group("/user").GET("s", list) }
        func main() { var _ echo.Echo; wire(kit.Server()) }
    """
    check({**GO, "main.go": source}, "GET /users -> list")


def test_spring(check):
    files = {
        "src/main/resources/application.yml": "server:\n  servlet:\n    context-path: /shop\n",
        "src/main/java/Api.java": """
            interface Api { @DeleteMapping("/{id:\\\\d+}") void remove(long id); }
        """,
        "src/main/java/Orders.java": """
            @RestController @RequestMapping(Orders.BASE)
            class Orders implements Api {
                static final String BASE = "${base:/v1}" + "/orders";
                @GetMapping({"", "/all"}) void list() {}
                @RequestMapping(value = "/x", method = PUT) void put() {}
                public void remove(long id) {}
            }
            @Controller class Far { @GetMapping("${prefix}/far") void far() {} }
            @FeignClient class Client { @GetMapping("/theirs") void theirs() {} }
        """,
    }
    check(
        files,
        """
        GET /shop/v1/orders -> Orders.list
        GET /shop/v1/orders/all -> Orders.list
        PUT /shop/v1/orders/x -> Orders.put
        DELETE /shop/v1/orders/{id} -> Orders.remove
        GET /shop/far -> Far.far?
        """,
    )


def test_aspnet(check):
    files = {
        "Program.cs": """
            var app = builder.Build();
            app.MapGroup("/v1").RequireAuthorization().MapTodos();
            app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
        """,
        "Todos.cs": """
            public static class Todos {
                public static void MapTodos(this IEndpointRouteBuilder routes) {
                    var group = routes.MapGroup("todos").WithTags("a");
                    group.MapGet("/", () => 1);
                    group.MapPut("/{id:int}", Change);
                }
                static void Change(int id) {}
            }
        """,
        "Use.cs": 'class Use { void Pay() { client.PostAsync("/api/orders/pay", null); } }',
        "Controllers.cs": """
            [Route("api/[controller]")] public abstract class Api : ControllerBase {}
            public class OrdersController : Api {
                public OrdersController() {}
                [HttpGet("{id:guid}")] public void One() {}
                [HttpPost] [Route("[action]")] public void PayAsync() {}
                [HttpGet("~/files/{**rest}")] public void Files() {}
                [NonAction] public void Helper() {}
            }
            public class HomeController : Controller { public void About() {} }
        """,
    }
    check(
        files,
        """
        GET /v1/todos -> Todos.MapTodos.MapGet /
        PUT /v1/todos/{id} -> Todos.Change
        GET /api/Orders/{id} -> OrdersController.One
        POST /api/Orders/Pay -> OrdersController.PayAsync
        GET /files/{rest...} -> OrdersController.Files
        ANY /Home/About/{id?} -> HomeController.About
        """,
        "POST /api/Orders/Pay <- Use.Pay",
    )


def test_rails(check):
    files = {
        "config/routes.rb": """
            Rails.application.routes.draw do
              root "posts#index"
              devise_for :users
              concern(:likeable) { post :like, on: :member }
              resources :posts, only: %i[index], concerns: :likeable do
                resources :replies, only: [:create, :show], shallow: true, controller: "posts"
                collection { get "top(/:days)", action: :index }
              end
              draw :admin
            end
        """,
        "config/routes/admin.rb": """
            namespace :admin do
              resource :profile, only: :update
              %w[a b].each { |x| match "/#{x}" => "profiles#update", via: [:post] }
            end
        """,
        "app/controllers/posts_controller.rb": """
            class PostsController
              def index; end
              def like; end
              def create; end
            end
        """,
        "app/controllers/admin/profiles_controller.rb": """
            class Admin::ProfilesController
              def update; end
            end
        """,
        "spec/posts_spec.rb": 'def likes\npost "/posts/#{id}/like.json"\nget top_posts_path\nend',
    }
    app = check(
        files,
        """
        GET / -> PostsController.index
        GET /posts -> PostsController.index
        POST /posts/{id}/like -> PostsController.like
        POST /posts/{post_id}/replies -> PostsController.create
        GET /replies/{id} -> PostsController?
        GET /posts/top -> PostsController.index
        GET /posts/top/{days} -> PostsController.index
        PUT /admin/profile -> ProfilesController.update
        PATCH /admin/profile -> ProfilesController.update
        POST /admin/a -> ProfilesController.update
        POST /admin/b -> ProfilesController.update
        """,
        "POST /posts/{id}/like <- likes\nGET /posts/top <- likes",
    )
    assert "config/routes.rb:4 (`devise_for` adds a library's routes)" in app.requests().notes[0]


def test_a_prefix_that_a_function_returns(check):
    files = {
        "Cargo.toml": '[package]\nname = "shop"',
        "src/base.rs": """
            const VERSION: &str = "v1";
            pub fn base() -> String { format!("/api/{VERSION}") }
        """,
        "src/main.rs": """
            mod base;
            use actix_web::{web, App};
            async fn add() {}
            fn main() {
                App::new().service(web::scope(&base::base()).route("/a", web::put().to(add)));
            }
        """,
        "main.go": """
            package main
            import "github.com/gin-gonic/gin"
            func root() string { return "/v2" }
            func ping(c *gin.Context) {}
            func main() { gin.New().Group(root()).GET("/ping", ping) }
        """,
    }
    check(files, "PUT /api/v1/a -> add\nGET /v2/ping -> ping")


def test_a_server_that_only_tests_use_has_no_routes(check):
    server = """
        import express from "express"
        function list(req, res) {}
        export const router = express().get("/%s", list)
    """
    files = {
        "mocks/bank.ts": server % "accounts",
        "pay.test.ts": 'import { router } from "./mocks/bank"',
        "fixtures/routes.ts": server % "matches",
        "main.ts": 'import { router } from "./fixtures/routes"',
    }
    check(files, "GET /matches -> list")


def test_long_chains_of_imports_and_of_unknown_values(check):
    step = 'import base from "./step{}"\nexport default base\nfetch(base + "/nowhere")'
    files = {f"step{n:03}.ts": step.format(f"{n + 1:03}") for n in range(200)}
    files["step200.ts"] = 'export default "/far"'
    calls = (f'export function f{n}() {{ client.get("/other/{n}") }}' for n in range(200))
    files["client.ts"] = "let client\n" + "\n".join(calls)
    files["main.ts"] = """
        import express from "express"
        function list(req, res) {}
        express().get("/orders", list)
        function load() { fetch("/orders") }
    """
    check(files, "GET /orders -> list", "GET /orders <- load")


def test_axum_and_actix(check):
    files = {
        "a/src/main.rs": """
            use axum::{routing::get, Router};
            async fn show() {}
            fn users() -> Router { Router::new().route("/:id", get(show).put(show)).layer(auth()) }
            fn main() {
                let api = Router::new().nest("/users", users()).route("/{*rest}", any(show));
                Router::new().nest(&format!("/{}", "v1"), api);
            }
        """,
        "b/src/main.rs": """
            use actix_web::{get, web, App};
            #[get("/{id}")]
            async fn one() {}
            async fn add() {}
            fn wire(cfg: &mut web::ServiceConfig) {
                cfg.service(web::resource("/new").route(web::post().to(add))).service(one);
            }
            fn main() {
                HttpServer::new(move || {
                    App::new()
                        .service(web::scope("/items").configure(wire))
                        .route("/add", web::put().to(add))
                });
            }
        """,
    }
    check(
        files,
        """
        GET /v1/users/{id} -> show
        PUT /v1/users/{id} -> show
        ANY /v1/{rest...} -> show
        GET /items/{id} -> one
        POST /items/new -> add
        PUT /add -> add
        """,
    )
