// Prints the calls that Go's own type checker resolves in a module, as bench/calls.py reads them.
//
//	go run bench/go_calls.go MODULE_FOLDER > truth.jsonl
//
// Only the module and the standard library are loaded. A call that rests on any other package is
// left out, and so counts neither way.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type loader struct {
	root, module string
	positions    *token.FileSet
	standard     types.Importer
	loaded       map[string]*types.Package
}

func (l *loader) Import(path string) (*types.Package, error) {
	rest, inside := strings.CutPrefix(path+"/", l.module+"/")
	if !inside {
		if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
			return nil, fmt.Errorf("%s is not loaded", path)
		}
		return l.standard.Import(path)
	}
	if l.loaded[path] == nil {
		found, err := build.ImportDir(filepath.Join(l.root, rest), 0)
		if err != nil {
			return nil, err
		}
		l.loaded[path], _, _ = l.check(found.Dir, found.GoFiles)
	}
	return l.loaded[path], nil
}

func (l *loader) check(folder string, names []string) (*types.Package, []*ast.File, *types.Info) {
	var files []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(l.positions, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: l, Error: func(error) {}}
	checked, _ := config.Check(folder, l.positions, files, info)
	return checked, files, info
}

func calledName(callee ast.Expr) *ast.Ident {
	switch node := callee.(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return calledName(node.X)
	case *ast.IndexListExpr:
		return calledName(node.X)
	}
	return nil
}

func (l *loader) report(folder string, names []string) {
	_, files, info := l.check(folder, names)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				name := calledName(call.Fun)
				if function, ok := info.Uses[name].(*types.Func); ok {
					l.print(name, function)
				}
			}
			return true
		})
	}
}

func (l *loader) print(name *ast.Ident, function *types.Func) {
	site := l.positions.PositionFor(name.Pos(), false)
	definition := l.positions.PositionFor(function.Pos(), false)
	target := "elsewhere"
	if path, inside := strings.CutPrefix(definition.Filename, l.root+"/"); inside {
		target = fmt.Sprintf("%s:%d", path, definition.Line)
	}
	path := strings.TrimPrefix(site.Filename, l.root+"/")
	json.NewEncoder(os.Stdout).Encode(
		map[string]any{"path": path, "line": site.Line, "name": name.Name, "target": target})
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	manifest, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	module := regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1]
	positions := token.NewFileSet()
	standard := importer.ForCompiler(positions, "source", nil)
	l := &loader{root, string(module), positions, standard, map[string]*types.Package{}}
	filepath.WalkDir(root, func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if found, err := build.ImportDir(folder, 0); err == nil {
			l.report(folder, append(found.GoFiles, found.TestGoFiles...))
			l.report(folder, found.XTestGoFiles)
		}
		return nil
	})
}
