"""Imports that lead where a bundler's, a framework's or an extended setting says."""

import pytest

from tests.indexer.analysis.marked import check, resolved

ALIASES = {
    "vite.config.ts": "x = { resolve: { alias: { kit: path.resolve(__dirname, 'a/b') } } }",
    "vite.config.js": "x = { alias: { kit: fileURLToPath(new URL('./a/b', import.meta.url)) } }",
    "vite.config.mjs": "x = { alias: [{ find: 'kit', replacement: '/a/b' }] }",
    "vitest.config.mts": r"x = { alias: [{ find: /^kit\/(.*)/, replacement: at('a/b/$1') }] }",
    "astro.config.mjs": "const top = join(__dirname, 'a'); x = { alias: { 'kit/': `${top}/b/` } }",
    "vue.config.js": "x = (c) => c.resolve.alias.set('other', 'c').set('kit', resolve('a/b'))",
    "next.config.js": "x = (c) => { c.resolve.alias['kit'] = path.join(__dirname, 'a', 'b') }",
    "svelte.config.js": "const alias = { 'kit/*': 'a/b/*' }; export default { kit: { alias } }",
    "build/webpack.base.js": "x = { resolve: { alias: { kit: path.join(__dirname, '../a/b') } } }",
    ".babelrc": '{"plugins": [["module-resolver", {"alias": {"^kit/(.+)": "./a/b/\\\\1"}}]]}',
    "tsconfig.json": '{"compilerOptions": {"paths": {"kit/*": ["${configDir}/a/b/*"]}}}',
}


@pytest.mark.parametrize("name", ALIASES)
def test_an_alias_is_read_however_it_is_written(name):
    check(f"""
        --- package.json
        {{}}
        --- {name}
        {ALIASES[name]}
        --- a/b/text.js
        export function slug() {{}}
        --- page.js
        import {{ slug }} from "kit/text"
        slug()  //> calls a.b.text.slug
    """)


@pytest.mark.parametrize("name", ["vite.config.ts", "nuxt.config.ts", ".babelrc", "base.json"])
@pytest.mark.parametrize("text", ["{", '{"extends": 1, alias: [1, {find: 2}], dirs: x}', "alias ="])
def test_broken_settings_cost_nothing_else(name, text):
    assert resolved(f"--- {name}\n{text}\n--- a.js\nfunction f() {{}}\nf()\n")["a.js"].edges


def test_a_base_of_any_name_is_extended_and_config_dir_is_the_extending_folder():
    check("""
        --- presets/base.json
        {"compilerOptions": {"paths": {"~u/*": ["${configDir}/lib/*"], "top": ["../top.ts"]}}}
        --- top.ts
        export function top() {}
        --- apps/a/tsconfig.json
        {"extends": "../../presets/base"}
        --- apps/a/lib/text.ts
        export function slug() {}
        --- apps/a/page.ts
        import { slug } from "~u/text"
        import { top } from "top"
        slug(top())  //> calls apps.a.lib.text.slug, calls top.top
    """)


def test_aliases_that_frameworks_generate_need_no_setting():
    check("""
        --- site/package.json
        {}
        --- site/src/lib/text.ts
        export function slug() {}
        --- site/src/page.ts
        import { slug as a } from "$lib/text"
        import { slug as b } from "@/lib/text"
        a()  //> calls site.src.lib.text.slug
        b()  //> calls site.src.lib.text.slug
    """)


@pytest.mark.parametrize(
    ("name", "settings", "plain"),
    [
        ("package.json", "{}", ""),
        ("package.json", '{"dependencies": {"react-native": "1"}}', ", calls buzz.buzz"),
        ("tsconfig.json", '{"compilerOptions": {"moduleSuffixes": [".ios", ".web"]}}', ""),
    ],
)
def test_an_import_leads_to_the_file_of_each_platform(name, settings, plain):
    check(f"""
        --- {name}
        {settings}
        --- buzz.ios.ts
        export function buzz() {{}}
        --- buzz.web.tsx
        export function buzz() {{}}
        --- {"buzz" if plain else "other"}.ts
        export function buzz() {{}}
        --- home.ts
        import {{ buzz }} from "./buzz"
        buzz()  //> calls buzz.ios.buzz, calls buzz.web.buzz{plain}
    """)


def test_nuxt_imports_its_folders_unasked_and_keeps_the_server_apart():
    check("""
        --- nuxt.config.ts
        export default defineNuxtConfig({ imports: { dirs: ["./deep/**"] } })
        --- app/composables/use-cart.ts
        export default function () {}
        --- app/utils/index.ts
        export * from "./inner/text"
        --- app/utils/inner/text.ts
        export function slug() {}
        --- app/deep/a/b.ts
        export function buried() {}
        --- app/other.ts
        export function stray() {}
        --- server/utils/auth.ts
        export function slug() {}
        --- shared/utils/sum.ts
        export function sum() {}
        --- server/api/log.ts
        slug(sum(), useCart())  //> calls server.utils.auth.slug, calls shared.utils.sum.sum
        --- app/components/base/form/FormInput.vue
        <template><p/></template>
        --- app/pages/home.vue
        <script setup>
        import { stray as imported } from "~/other"
        slug(stray())  //> calls app.utils.inner.text.slug
        useCart()  //> calls app.composables.use-cart.default
        buried(imported())  //> calls app.deep.a.b.buried, calls app.other.stray
        </script>
        <template>
        <lazy-base-form-input/>  //> calls app.components.base.form.FormInput.FormInput
        </template>
    """)


def test_an_injector_returns_an_instance_of_the_class_that_it_is_given():
    check("""
        --- birds.ts
        export class Birds { find() {} }
        export class Nests { find() {} }
        --- view.ts
        import { inject } from "@angular/core"
        import { Birds, Nests } from "./birds"
        class View {
          birds = inject(Birds)
          show(container, counts: Map<any, Birds>) {
            this.birds.find()  //> calls birds.Birds.find
            container.resolve(Nests).find()  //> calls birds.Nests.find
            counts.get(Nests).find()  //> calls birds.Birds.find
          }
        }
        --- app.py
        class Birds:
            def find(self): ...
        def show(injector):
            injector.get(Birds).find()  #> calls app.Birds.find
    """)


def test_an_import_type_as_a_type_argument_loses_nothing():
    check("""
        --- a.ts
        declare function pull<T>(): T
        const fs = pull<typeof import("node:fs")>()  //> calls a.pull
        const stats = pull<import("node:fs").Stats>()  //> calls a.pull

        export function first() { return first() }  //> calls a.first
    """)
