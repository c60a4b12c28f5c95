// Prints each call that javac resolves in a repository, as the rows that bench/calls.py reads.
//
//     java -Xss64m bench/truth/JavaCalls.java REPOSITORY > truth.jsonl
//
// Dependencies need not be present: a call that javac cannot resolve has no row.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class JavaCalls extends TreePathScanner<Void, Void> {
    record Call(String path, long line, String name, Element target) {}

    final Map<Element, String> places = new HashMap<>();
    final Set<String> names = new HashSet<>();
    final List<Call> calls = new ArrayList<>();
    Trees trees;
    CompilationUnitTree unit;
    String path, source;

    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]).toRealPath();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var files = manager.getJavaFileObjectsFromPaths(Files.walk(root)
                .filter(each -> each.toString().matches(".*/[^-/]+\\.java")).sorted().toList());
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, files);
        var units = task.parse();
        task.analyze();
        var scanner = new JavaCalls();
        scanner.trees = Trees.instance(task);
        for (var unit : units) {
            scanner.unit = unit;
            scanner.path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
            scanner.source = unit.getSourceFile().getCharContent(true).toString();
            scanner.scan(unit, null);
        }
        for (Call call : scanner.calls) {
            if (scanner.names.contains(call.name)) {
                System.out.printf("{\"path\": \"%s\", \"line\": %d, \"name\": \"%s\", \"target\": \"%s\"}%n",
                        call.path, call.line, call.name, scanner.places.getOrDefault(call.target, "elsewhere"));
            }
        }
    }

    /** A constructor that the compiler supplied has no end, and is placed at its class. */
    public Void visitMethod(MethodTree method, Void none) {
        Element element = trees.getElement(getCurrentPath());
        if (element != null) {
            boolean isWritten = end(method) >= 0;
            Tree written = isWritten ? method : getCurrentPath().getParentPath().getLeaf();
            Tree before = method.getReturnType() != null ? method.getReturnType()
                    : written instanceof ClassTree type ? type.getModifiers() : method.getModifiers();
            long from = Math.max(end(before), trees.getSourcePositions().getStartPosition(unit, written));
            places.put(element, path + ":" + line(source.indexOf(name(element), (int) from)));
            names.add(name(element));
        }
        return super.visitMethod(method, none);
    }

    public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
        note(call.getMethodSelect(), ElementKind.METHOD);
        return super.visitMethodInvocation(call, none);
    }

    public Void visitMemberReference(MemberReferenceTree reference, Void none) {
        note(reference, ElementKind.METHOD);
        return super.visitMemberReference(reference, none);
    }

    public Void visitNewClass(NewClassTree call, Void none) {
        Tree type = call.getIdentifier();
        if (call.getClassBody() == null) {
            note(type instanceof ParameterizedTypeTree generic ? generic.getType() : type, ElementKind.CONSTRUCTOR);
        }
        return super.visitNewClass(call, none);
    }

    void note(Tree named, ElementKind kind) {
        Element target = trees.getElement(getCurrentPath());
        if (target != null && target.getKind() == kind && end(named) > 0) {
            calls.add(new Call(path, line(end(named) - 1), name(target), target));
        }
    }

    static String name(Element method) {
        boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
        return (isConstructor ? method.getEnclosingElement() : method).getSimpleName().toString();
    }

    long end(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    long line(long offset) {
        return unit.getLineMap().getLineNumber(Math.max(offset, 0));
    }
}
