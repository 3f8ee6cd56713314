import java.io.*;
import java.net.Socket;
import java.util.*;

/**
 * A Slackjack player. Test it with: slackjack check Player.java
 *
 * Only moves may go to System.out. To debug, print to System.err and add --show-stderr.
 */
public class Player {
    static final int TARGET = 21; // Above this sum a hand busts. Below it, a hand pays its sum.
    static final int EXACTLY = 42; // The reward at the target.
    static final int BUST = -10; // The reward above it.

    /** The values of the cards in this hand: an ace is 1; J, Q and K are 10. */
    static List<Integer> hand = new ArrayList<>();

    /** left[value] is the number of such cards in the deck, once you track them. */
    static int[] left = new int[11];

    /** True to hit, false to stand. This one stands after two cards: do better. */
    static boolean shouldHit() {
        return hand.size() < 2;
    }

    /** Called with the value of every card dealt. Keep left up to date here. */
    static void trackValues(int value) {
    }

    /** Called when all 52 cards are back in the deck. */
    static void shuffled() {
        left = new int[] {0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16};
    }

    // The rest talks to the dealer. You need not change it.

    static final String NO_DEALER = "This player needs a dealer. Either let the dealer start it:\n"
            + "    slackjack check Player.java\n"
            + "or start `slackjack serve --check`, and run this with the argument 127.0.0.1:5233.";

    static int valueOf(String rank) {
        if (rank.equals("A")) {
            return 1;
        }
        return "JQK".contains(rank) ? 10 : Integer.parseInt(rank);
    }

    static String countsLine() {
        StringBuilder line = new StringBuilder("left");
        for (int value = 1; value < left.length; value++) {
            line.append(' ').append(left[value]);
        }
        return left.length == 11 ? line + "\n" : "";
    }

    static Socket connect(String address) {
        try {
            int colon = address.lastIndexOf(':');
            int port = Integer.parseInt(address.substring(colon + 1));
            Socket dealer = new Socket(address.substring(0, colon), port);
            dealer.setTcpNoDelay(true);
            return dealer;
        } catch (IOException | RuntimeException error) {
            System.err.println("Cannot connect to " + address + ": " + error + "\n" + NO_DEALER);
            System.exit(1);
            return null;
        }
    }

    public static void main(String[] args) throws Exception {
        Socket dealer = args.length > 0 ? connect(args[0]) : null;
        InputStream source = dealer == null ? System.in : dealer.getInputStream();
        BufferedReader in = new BufferedReader(new InputStreamReader(source, "UTF-8"));
        PrintStream out = dealer == null ? System.out : new PrintStream(dealer.getOutputStream());
        // A dealer speaks first, and at once.
        for (int waited = 0; dealer == null && !in.ready() && waited < 2000; waited += 10) {
            Thread.sleep(10);
        }
        if (dealer == null && !in.ready()) {
            System.err.println(NO_DEALER + " Press Enter.");
        }
        if (!String.valueOf(in.readLine()).startsWith("slackjack")) {
            System.err.println("That was not a dealer.");
            System.exit(1);
        }

        boolean tell = false;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ");
            if (line.equals("hit or stand?")) {
                String move = shouldHit() ? "hit\n" : "stand\n";
                out.print(tell ? countsLine() + move : move);
                out.flush();
            } else if (words[0].equals("card")) {
                int value = valueOf(words[1]);
                hand.add(value);
                trackValues(value);
            } else if (words[0].equals("reward")) {
                hand.clear();
            } else if (words[0].equals("shuffle")) {
                shuffled();
            } else if (words[0].equals("tell")) {
                tell = true;
            } else if (words[0].equals("note")) {
                System.out.println(line.replaceFirst("note ?", ""));
            } else if (words[0].equals("end") || words[0].equals("error")) {
                if (dealer != null) {
                    System.out.println(line);
                }
                break;
            }
        }
    }
}
