import java.io.*;
import java.net.Socket;
import java.util.*;
import java.util.function.Supplier;

/**
 * A Slackjack player. Test it with: slackjack check Player.java
 *
 * Fill in the methods as the handout's steps ask, and use them in shouldHit. `check` tests each one
 * as soon as you have written it, so keep their names and their parameters.
 *
 * Only moves may go to System.out. To debug, print to System.err and add --show-stderr.
 */
public class Player {
    static final int TARGET = 21; // Above this sum a hand busts. Below it, a hand pays its sum.
    static final int EXACTLY = 42; // The reward at the target.
    static final int BUST = -10; // The reward above it.
    // <advanced>
    static final int SHUFFLE_AT = 21; // The deck is shuffled once it sums to this or less.
    // </advanced>

    /** The values of the cards in this hand: an ace is 1; J, Q and K are 10. */
    static List<Integer> hand = new ArrayList<>();

    /** left[value] is the number of such cards in the deck, once you track them. */
    static int[] left = new int[11];

    /** True to hit, false to stand. */
    static boolean shouldHit() {
        return hand.size() < 2; // This stands after two cards: do better.
    }

    /** Step 1. The sum of these cards. One ace counts 11 if the sum stays at or below TARGET. */
    static int handSum(List<Integer> cards) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    /** Step 2. Whether an ace counts 11 in the sum of these cards. */
    static boolean isSoft(List<Integer> cards) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    /** Step 3a. Called with the value of every card dealt. Keep left up to date here. */
    static void trackValues(int value) {
    }

    /** Step 3b. What a finished hand with this sum pays. */
    static int reward(int total) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    /**
     * Step 3b. The mean reward for drawing one more card and then standing.
     * cards is a hand, and counts is a deck in the same form as left.
     */
    static double meanAfterHit(List<Integer> cards, int[] counts) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    // <advanced>
    /** Step 4. The mean reward for drawing one more card and then playing the hand at its best. */
    static double searchAfterHit(List<Integer> cards, int[] counts) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    // </advanced>
    /** Called when all 52 cards are back in the deck. */
    static void shuffled() {
        left = new int[] {0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16};
    }

    // The rest talks to the dealer. You need not change it.

    static final String NOT_WRITTEN = "This method is not written yet.";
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

    /** What one of your methods gives, between start and end. Nothing if it is not written. */
    static String reported(String start, Supplier<Object> workOut, String end) {
        try {
            return start + workOut.get() + end;
        } catch (RuntimeException | StackOverflowError error) {
            String name = error.getClass().getSimpleName();
            return NOT_WRITTEN.equals(error.getMessage()) ? "" : start + name + end;
        }
    }

    /** Your methods get copies, so that asking them does not change how you play. */
    static String workingLines(List<Integer> cards, int asked) {
        Supplier<List<Integer>> copy = () -> new ArrayList<>(cards);
        String soft = reported(" ", () -> isSoft(copy.get()) ? "soft" : "hard", "");
        String lines = reported("sum ", () -> handSum(copy.get()), soft + "\n")
                + reported("pays ", () -> reward(handSum(copy.get())), "\n")
                + reported("mean ", () -> meanAfterHit(copy.get(), left.clone()), "\n");
        // <advanced>
        // A search is slow, above all from a low sum, so only some are reported.
        int lowest = cards.stream().mapToInt(value -> value).sum();
        if (asked <= 2000 && cards.size() > 1 && lowest > TARGET / 3) {
            lines += reported("search ", () -> searchAfterHit(copy.get(), left.clone()), "\n");
        }
        // </advanced>
        return lines;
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

        Set<String> wanted = new HashSet<>(); // What the dealer wants to be told.
        List<Integer> cards = new ArrayList<>(); // Our own copy of the hand.
        int asked = 0;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ");
            if (line.equals("hit or stand?")) {
                asked++;
                String move = shouldHit() ? "hit\n" : "stand\n";
                String counts = wanted.contains("left") ? countsLine() : "";
                String working = wanted.contains("working") ? workingLines(cards, asked) : "";
                out.print(counts + working + move);
                out.flush();
            } else if (words[0].equals("card")) {
                int value = valueOf(words[1]);
                hand.add(value);
                cards.add(value);
                trackValues(value);
            } else if (words[0].equals("reward")) {
                hand.clear();
                cards.clear();
            } else if (words[0].equals("shuffle")) {
                shuffled();
            } else if (words[0].equals("tell")) {
                wanted.add(words[1]);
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
