package fairmark.junit;

import static fairmark.junit.Events.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import fairmark.junit.Events.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import javax.tools.SimpleJavaFileObject;

/** A source file in memory, from which the parts that do not compile can be taken out. */
final class TestSource extends SimpleJavaFileObject {
    /** Why each name was taken out. What then fails for want of it has the same cause. */
    private static final Map<String, String> REMOVED = new HashMap<>();
    private static final Pattern SYMBOL = Pattern.compile("symbol:\\s+\\w+ ([\\w$]+)");
    private static final Pattern FIXTURE = Pattern.compile("@[\\w.]*(Before|After)");

    private final String path;
    String text;
    /** In the order of the text, each class before its members. */
    private final List<Part> parts = new ArrayList<>();
    private CompilationUnitTree unit;
    private SourcePositions positions;

    /** An import, a class, a method, a method's body or a field. */
    private final class Part {
        final Tree tree;
        final Part parent;
        final String name;
        final int start, end;
        String error;

        Part(Tree tree, Part parent, CharSequence name) {
            this.tree = tree;
            this.parent = parent;
            this.name = name.toString();
            start = (int) positions.getStartPosition(unit, tree);
            end = (int) positions.getEndPosition(unit, tree);
            parts.add(this);
        }

        /** The start of the ids of the tests in it. */
        String scope() {
            String top = unit.getPackageName() == null ? name : unit.getPackageName() + "." + name;
            return parent == null ? top : parent.scope() + (tree instanceof ClassTree ? "$" : "::") + name;
        }

        boolean isInsideAnError() {
            return parent != null && (parent.error != null || parent.isInsideAnError());
        }
    }

    TestSource(String path) throws IOException {
        super(Path.of(path).toUri(), Kind.SOURCE);
        this.path = path;
        text = new String(Files.readAllBytes(Path.of(path)), UTF_8);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public String getName() {
        return path;
    }

    /**
     * Makes each use of a class that the submission lacks an error, whatever else has its name.
     * The namesake is the submission's class of that name in another package, or null.
     */
    void forbid(String className, String namesake) {
        String name = className.replaceAll(".*\\.", "");
        String lacking = name + "$lacking";
        String instead = namesake == null ? "" : "\nnamesake: " + namesake;
        REMOVED.put(lacking, "cannot find symbol\nsymbol: class " + className + instead);
        text = text.replaceAll("\\b" + Pattern.quote(name) + "\\b", Matcher.quoteReplacement(lacking));
    }

    /** Starts each equals method with a call that notes its object. No line changes its number. */
    void watchEquals(CompilationUnitTree unit, JavacTask task) {
        SourcePositions places = Trees.instance(task).getSourcePositions();
        TreeSet<Integer> bodies = new TreeSet<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree method, Void nothing) {
                List<? extends VariableTree> parameters = method.getParameters();
                if (method.getName().contentEquals("equals") && method.getBody() != null
                        && !method.getModifiers().getFlags().contains(Modifier.STATIC)
                        && parameters.size() == 1
                        && parameters.get(0).getType().toString().matches("(java\\.lang\\.)?Object")) {
                    bodies.add((int) places.getStartPosition(unit, method.getBody()) + 1);
                }
                return super.visitMethod(method, nothing);
            }
        }.scan(unit, null);
        for (int start : bodies.descendingSet()) {
            text = text.substring(0, start) + "fairmark.junit.Equality.note(this);" + text.substring(start);
        }
    }

    void outline(CompilationUnitTree unit, JavacTask task) {
        this.unit = unit;
        positions = Trees.instance(task).getSourcePositions();
        parts.clear();
        for (ImportTree line : unit.getImports()) {
            new Part(line, null, line.getQualifiedIdentifier().toString());
        }
        unit.getTypeDecls().forEach(type -> add(type, null));
    }

    private void add(Tree tree, Part parent) {
        if (tree instanceof ClassTree) {
            Part type = new Part(tree, parent, ((ClassTree) tree).getSimpleName());
            ((ClassTree) tree).getMembers().forEach(member -> add(member, type));
        } else if (tree instanceof MethodTree) {
            Part method = new Part(tree, parent, ((MethodTree) tree).getName());
            if (((MethodTree) tree).getBody() != null) {
                new Part(((MethodTree) tree).getBody(), method, "");
            }
        } else if (tree instanceof VariableTree) {
            new Part(tree, parent, ((VariableTree) tree).getName());
        }
    }

    List<Json> members() {
        List<Json> members = new ArrayList<>();
        for (Part part : parts) {
            boolean isMember = !(part.tree instanceof ImportTree || part.tree instanceof BlockTree);
            boolean isKey = part.parent != null && part.parent.tree.getKind() == Tree.Kind.ANNOTATION_TYPE;
            if (isMember && !isKey && part.end > 0 && hasItsLinesToItself(part)) {
                String owner = part.parent == null ? "" : part.parent.name;
                List<Long> lines = List.of(line(part.start), line(part.end - 1));
                members.add(object("file", path, "owner", owner, "name", part.name, "lines", lines));
            }
        }
        return members;
    }

    private boolean hasItsLinesToItself(Part part) {
        String before = text.substring(text.lastIndexOf('\n', part.start) + 1, part.start);
        int next = text.indexOf('\n', part.end);
        String after = text.substring(part.end, next < 0 ? text.length() : next).trim();
        return before.isBlank() && (after.isEmpty() || after.startsWith("//") || after.startsWith("/*"));
    }

    private long line(int position) {
        return unit.getLineMap().getLineNumber(position);
    }

    /** Puts an error down to the smallest part that holds it. */
    void blame(long position, String message) {
        Matcher symbol = SYMBOL.matcher(message);
        long line = line((int) position);
        String code = text.lines().skip(line - 1).findFirst().orElse("").trim();
        message += "\n" + Path.of(path).getFileName() + ":" + line + ": " + code;
        message = symbol.find() ? REMOVED.getOrDefault(symbol.group(1), message) : message;
        Part smallest = null;
        for (Part part : parts) {
            smallest = part.start <= position && position < part.end ? part : smallest;
        }
        if (smallest == null) {
            throw new IllegalStateException(path + " does not compile: " + message);
        }
        // A body that already only throws cannot be mended by throwing.
        if (smallest.tree instanceof BlockTree && text.startsWith("{throw new fairmark", smallest.start)) {
            smallest = smallest.parent;
        }
        smallest.error = smallest.error == null ? message : smallest.error;
    }

    /** Takes out the parts that were blamed, and keeps every other line at its number. */
    void mend(List<String> submitted, BiConsumer<String, Object> send) {
        // From the end, so that the positions of the earlier parts hold.
        for (int index = parts.size() - 1; index >= 0; index--) {
            Part part = parts.get(index);
            if (part.error == null || part.isInsideAnError()) {
                continue;
            }
            String standIn = "";
            if (part.tree instanceof BlockTree) {
                String quoted = part.error.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
                quoted = quoted.replace("\r", "");
                standIn = "{throw new fairmark.junit.Rejected(\"" + quoted + "\");}";
            } else if (part.tree instanceof ImportTree) {
                String imported = part.name.replaceAll("\\*$|\\$lacking", "");
                if (submitted.stream().noneMatch(it -> it.startsWith(imported) || imported.startsWith(it))) {
                    send.accept("absent", part.name);
                }
                REMOVED.putIfAbsent(imported.replaceAll(".*\\.", ""), part.error);
            } else {
                REMOVED.put(part.name, part.error);
                // Without its set-up, a test might pass with nothing checked.
                boolean isFixture = part.tree instanceof MethodTree
                        && FIXTURE.matcher(((MethodTree) part.tree).getModifiers().toString()).find();
                String scope = isFixture ? part.parent.scope() : part.scope();
                Json failure = Rejected.failure(part.error);
                send.accept("broken", object("scope", scope, "failure", failure));
            }
            String lineEnds = text.substring(part.start, part.end).replaceAll("[^\n]", "");
            text = text.substring(0, part.start) + standIn + lineEnds + text.substring(part.end);
        }
    }
}
