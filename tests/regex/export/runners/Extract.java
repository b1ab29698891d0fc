// Speaks the protocol of ../engines.py.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.*;
import java.util.regex.*;

public class Extract {
    public static void main(String[] arguments) throws Exception {
        for (String line : new String(System.in.readAllBytes(), UTF_8).split("\n")) {
            String[] words = line.split(" ");
            Pattern regex = Pattern.compile(decode(words[0]));
            StringJoiner answer = new StringJoiner(" ");
            for (int i = 1; i < words.length; i++) {
                StringBuilder values = new StringBuilder();
                for (Matcher match = regex.matcher(decode(words[i])); match.find(); ) {
                    values.append(Base64.getEncoder().encodeToString(valueOf(match).getBytes(UTF_8))).append(',');
                }
                answer.add(values);
            }
            System.out.println(answer);
        }
    }

    static String valueOf(Matcher match) {
        for (int i = 1; i <= match.groupCount(); i++) {
            if (match.group(i) != null) return match.group(i);
        }
        return match.group();
    }

    static String decode(String word) {
        return new String(Base64.getDecoder().decode(word), UTF_8);
    }
}
