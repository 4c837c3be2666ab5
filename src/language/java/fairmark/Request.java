package fairmark;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;

/** Reads the values of a request, which language/compiled/request.rs describes. */
final class Request {
    private final DataInputStream file;

    Request(String path) throws IOException {
        file = new DataInputStream(new BufferedInputStream(new FileInputStream(path)));
    }

    Object read() throws IOException {
        char tag = word().charAt(0);
        String word = word();
        switch (tag) {
            case 'n':
                return null;
            case 'b':
                return word.equals("1");
            case 'i':
                return new BigInteger(word);
            case 'f':
                return Double.valueOf(word.replace("inf", "Infinity").replace("nan", "NaN"));
            case 'c':
                return (char) Integer.parseInt(word);
            case 's':
                byte[] bytes = new byte[Integer.parseInt(word)];
                file.readFully(bytes);
                file.readByte();
                return new String(bytes, Driver.UTF_8);
            case 'd':
                Map<Object, Object> map = new LinkedHashMap<>();
                for (int left = Integer.parseInt(word); left > 0; left--) {
                    map.put(read(), read());
                }
                return map;
            default:
                Collection<Object> items = tag == 'e' ? new LinkedHashSet<>() : new ArrayList<>();
                for (int left = Integer.parseInt(word); left > 0; left--) {
                    items.add(read());
                }
                return items;
        }
    }

    private String word() throws IOException {
        StringBuilder word = new StringBuilder();
        for (byte next = file.readByte(); next != ' '; next = file.readByte()) {
            word.append((char) next);
        }
        return word.toString();
    }
}
