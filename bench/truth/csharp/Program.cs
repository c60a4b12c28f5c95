// Prints each call that Roslyn resolves in a repository, as the rows that bench/calls.py reads.
//
//     dotnet build bench/truth/csharp --artifacts-path OUT
//     dotnet OUT/bin/CSharpCalls/debug/CSharpCalls.dll REPOSITORY > truth.jsonl
//
// All files are one compilation, against .NET and ASP.NET alone. A call that does not resolve has
// no row.
using System.Runtime.InteropServices;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = Path.GetFullPath(args[0]);
var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Directory.GetFiles(root, "*.cs", SearchOption.AllDirectories).Order()
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, Path.GetRelativePath(root, path)))
    .ToList();
string[] implicitUsings = ["", ".Collections.Generic", ".IO", ".Linq", ".Net.Http", ".Threading", ".Threading.Tasks"];
var usings = CSharpSyntaxTree.ParseText(string.Concat(implicitUsings.Select(each => $"global using System{each};")), options);
var libraries = Directory.GetFiles(Path.Combine(RuntimeEnvironment.GetRuntimeDirectory(), "../../../packs"), "*.dll", SearchOption.AllDirectories)
    .Where(path => path.Contains("/ref/")).Select(path => MetadataReference.CreateFromFile(path));
var compilation = CSharpCompilation.Create("truth", [.. trees, usings], libraries, new(OutputKind.ConsoleApplication, allowUnsafe: true));

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var name = node switch
        {
            InvocationExpressionSyntax call => LastName(call.Expression),
            ObjectCreationExpressionSyntax creation => LastName(creation.Type),
            _ => null,
        };
        if (name is null || model.GetSymbolInfo(node).Symbol is not IMethodSymbol method) continue;
        var called = method.MethodKind == MethodKind.Constructor ? method.ContainingType.Name : method.Name;
        // A delegate is called by its variable's name, and an alias renames a class.
        if (called != name.Identifier.ValueText) continue;
        var place = (method.ReducedFrom ?? method).OriginalDefinition.Locations.FirstOrDefault(each => each.IsInSource);
        var target = place is null ? "elsewhere" : $"{place.SourceTree.FilePath}:{Line(place)}";
        Console.WriteLine(JsonSerializer.Serialize(new { path = tree.FilePath, line = Line(name.GetLocation()), name = called, target }));
    }
}

static int Line(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;

static SimpleNameSyntax LastName(ExpressionSyntax expression) => expression switch
{
    MemberAccessExpressionSyntax access => access.Name,
    MemberBindingExpressionSyntax binding => binding.Name,
    QualifiedNameSyntax qualified => qualified.Right,
    _ => expression as SimpleNameSyntax,
};
