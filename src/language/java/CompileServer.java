import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Runs javac in the working folder once for each request, so that it starts and warms up only once.
 *
 * <p>A request is the arguments, with a NUL between each two. A reply is javac's status and what it
 * printed. Each text follows its length. Every run has a compiler of its own, and no class that is
 * compiled here is ever loaded.
 */
class CompileServer {
    public static void main(String[] unused) throws IOException {
        DataInputStream requests = new DataInputStream(System.in);
        DataOutputStream replies =
                new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        System.setOut(System.err);
        reply(replies, 0, "");
        while (true) {
            byte[] request = requests.readNBytes(requests.readInt());
            String[] arguments =
                    Arrays.stream(new String(request, StandardCharsets.UTF_8).split("\0", -1))
                            .filter(argument -> !argument.startsWith("-J"))
                            .toArray(String[]::new);
            StringWriter printed = new StringWriter();
            int status = com.sun.tools.javac.Main.compile(arguments, new PrintWriter(printed));
            reply(replies, status, printed.toString());
        }
    }

    private static void reply(DataOutputStream replies, int status, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        replies.writeInt(status);
        replies.writeInt(bytes.length);
        replies.write(bytes);
        replies.flush();
    }
}
