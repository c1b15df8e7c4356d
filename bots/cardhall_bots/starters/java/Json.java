import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A small JSON reader. What is missing reads as null, and that as "", 0, false or an empty list. */
public final class Json {
    private static final Json NULL = new Json(null);
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    public static Json parse(String text) {
        return new Reader(text).value();
    }

    public Json get(String key) {
        Object field = value instanceof Map ? ((Map<?, ?>) value).get(key) : null;
        return field == null ? NULL : (Json) field;
    }

    public boolean isNull() {
        return value == null;
    }

    public boolean flag() {
        return Boolean.TRUE.equals(value);
    }

    public int integer() {
        return value instanceof Double ? ((Double) value).intValue() : 0;
    }

    public String text() {
        return value instanceof String ? (String) value : "";
    }

    public List<Json> list() {
        return value instanceof Json[] ? List.of((Json[]) value) : List.of();
    }

    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (Json item : list()) texts.add(item.text());
        return texts;
    }

    private static final class Reader {
        private final String source;
        private int at;

        Reader(String source) {
            this.source = source;
        }

        boolean skip(String word) {
            while (Character.isWhitespace(source.charAt(at))) at++;
            boolean found = source.startsWith(word, at);
            if (found) at += word.length();
            return found;
        }

        void expect(String word) {
            if (!skip(word)) throw new IllegalArgumentException("expected " + word + " at column " + at);
        }

        Json value() {
            if (skip("{")) {
                Map<String, Json> fields = new HashMap<>();
                while (!skip("}")) {
                    if (!fields.isEmpty()) expect(",");
                    String name = text();
                    expect(":");
                    fields.put(name, value());
                }
                return new Json(fields);
            }
            if (skip("[")) {
                List<Json> items = new ArrayList<>();
                while (!skip("]")) {
                    if (!items.isEmpty()) expect(",");
                    items.add(value());
                }
                return new Json(items.toArray(new Json[0]));
            }
            if (source.charAt(at) == '"') return new Json(text());
            if (skip("true")) return new Json(true);
            if (skip("false")) return new Json(false);
            if (skip("null")) return NULL;
            int start = at;
            while (at < source.length() && "+-.0123456789Ee".indexOf(source.charAt(at)) >= 0) at++;
            return new Json(Double.valueOf(source.substring(start, at)));
        }

        String text() {
            expect("\"");
            StringBuilder text = new StringBuilder();
            for (char letter; (letter = source.charAt(at++)) != '"'; text.append(letter)) {
                if (letter != '\\') continue;
                char escape = source.charAt(at++);
                letter = escape == 'u'
                        ? (char) Integer.parseInt(source.substring(at, at += 4), 16)
                        : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(escape));
            }
            return text.toString();
        }
    }
}
