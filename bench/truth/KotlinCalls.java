// Prints each call that kotlinc's front end resolves in a repository's Kotlin files, as the rows
// that bench/calls.py reads. Java files are read as targets. LIB is the `lib` of Kotlin 2.1.
//
//     java -cp 'LIB/kotlin-compiler.jar' bench/truth/KotlinCalls.java LIB REPOSITORY [FOLDER...]
//
// Folders narrow it to one platform's sources. A call that does not resolve cleanly has no row.
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.nio.file.*;
import java.util.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.VariableAsFunctionResolvedCall;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.resolve.source.PsiSourceElement;

public class KotlinCalls {
    static Path root;

    public static void main(String[] arguments) throws Exception {
        root = Path.of(arguments[1]).toRealPath();
        var folders = arguments.length > 2 ? List.of(arguments).subList(2, arguments.length) : List.of("");
        var environment = environment(arguments[0], folders);
        var files = environment.getSourceFiles();
        BindingContext context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
                environment.getProject(), files, new NoScopeRecordCliBindingTrace(environment.getProject()),
                environment.getConfiguration(), environment::createPackagePartProvider).getBindingContext();
        for (KtFile file : files) {
            for (var name : PsiTreeUtil.collectElementsOfType(file, KtSimpleNameExpression.class)) {
                boolean isCalled = name.getParent() instanceof KtCallExpression
                        || name instanceof KtOperationReferenceExpression infix && infix.getOperationSignTokenType() == null;
                var call = isCalled ? CallUtilKt.getResolvedCall(name, context) : null;
                if (call != null && call.getStatus().isSuccess() && !(call instanceof VariableAsFunctionResolvedCall)) {
                    print(name, call.getResultingDescriptor().getOriginal());
                }
            }
        }
        System.exit(0);
    }

    static KotlinCoreEnvironment environment(String library, List<String> folders) throws Exception {
        var configuration = new CompilerConfiguration();
        configuration.put(CommonConfigurationKeys.MODULE_NAME, "truth");
        configuration.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        for (String jar : List.of("kotlin-stdlib", "kotlin-reflect", "kotlin-test", "kotlinx-coroutines-core-jvm")) {
            JvmContentRootsKt.addJvmClasspathRoot(configuration, new File(library, jar + ".jar"));
        }
        for (String folder : folders) {
            for (Path path : Files.walk(root.resolve(folder)).sorted().toList()) {
                if (path.toString().endsWith(".kt")) {
                    ContentRootsKt.addKotlinSourceRoot(configuration, path.toString());
                } else if (path.toString().matches(".*/[^-/]+\\.java")) {
                    JvmContentRootsKt.addJavaSourceRoot(configuration, path.toFile());
                }
            }
        }
        return KotlinCoreEnvironment.createForProduction(
                Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
    }

    /** What the compiler supplies, as a data class's `copy`, or an alias renames has no row. */
    static void print(KtSimpleNameExpression name, CallableDescriptor target) {
        while (target instanceof CallableMemberDescriptor member && !member.getOverriddenDescriptors().isEmpty()
                && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION) {
            target = member.getOverriddenDescriptors().iterator().next().getOriginal();
        }
        PsiElement written = target.getSource() instanceof PsiSourceElement source ? source.getPsi() : null;
        String place = "elsewhere";
        if (written instanceof KtSecondaryConstructor constructor) {
            place = place(constructor.getConstructorKeyword());
        } else if (written != null && !(written instanceof PsiCompiledElement)) {
            written = written instanceof KtPrimaryConstructor ? written.getParent() : written;
            if (!(written instanceof PsiNameIdentifierOwner owner) || !name.getReferencedName().equals(owner.getName())) {
                return;
            }
            place = place(owner.getNameIdentifier());
        }
        String[] site = place(name).split(":");
        System.out.printf("{\"path\": \"%s\", \"line\": %s, \"name\": \"%s\", \"target\": \"%s\"}%n",
                site[0], site[1], name.getReferencedName(), place);
    }

    static String place(PsiElement element) {
        PsiFile file = element.getContainingFile();
        long line = file.getText().chars().limit(element.getTextOffset()).filter(each -> each == '\n').count() + 1;
        return root.relativize(Path.of(file.getVirtualFile().getPath())) + ":" + line;
    }
}
