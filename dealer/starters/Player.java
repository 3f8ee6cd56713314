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
    static final double AVERAGE = 18.1101; // What a hand pays on average with perfect play.
    static final double[] WEIGHTS = {}; // Step 5c. `python learn.py Player.java` saves them here.
    static final double[] TRAINED = {}; // It also saves what training found, for `check`.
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
     * cards is a hand, and counts is a deck in the same form as left. Here and in the later steps,
     * leave both as you found them.
     */
    static double meanAfterHit(List<Integer> cards, int[] counts) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    // <advanced>
    /** Step 4. The mean reward for drawing one more card and then playing the hand at its best. */
    static double searchAfterHit(List<Integer> cards, int[] counts) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    /**
     * Step 5a. What the best play makes from this deck, from a new hand until the shuffle.
     * Each hand is charged AVERAGE, and a deck that is about to be shuffled has the value 0.
     */
    static double deckValue(int[] counts) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    /** Step 5c. Your function in learn.py, in Java. Beware that dividing two ints gives an int. */
    static double[] features(int[] counts) {
        throw new UnsupportedOperationException(NOT_WRITTEN);
    }

    /** Step 5c. The learned estimate of deckValue, for any deck. This one is written for you. */
    static double learnedValue(int[] counts) {
        int sumLeft = 0;
        for (int value = 1; value <= 10; value++) {
            sumLeft += value * counts[value];
        }
        if (sumLeft <= SHUFFLE_AT) {
            return 0;
        }
        double[] described = features(counts);
        if (described.length != WEIGHTS.length) {
            throw new IllegalStateException(
                    "WEIGHTS does not fit these features. Run: python learn.py Player.java");
        }
        double estimate = 0;
        for (int at = 0; at < WEIGHTS.length; at++) {
            estimate += WEIGHTS[at] * described[at];
        }
        return estimate;
    }

    /**
     * Step 5c. As searchAfterHit, but with the learned value of the deck added at each leaf.
     * Wherever the hand ends, it is worth its reward plus learnedValue of the deck that is then left.
     */
    static double learnedSearch(List<Integer> cards, int[] counts) {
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

    static final int[] FULL_DECK = {0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16};
    static final List<Integer> DEALT = new ArrayList<>(); // Our own copy of the hand.

    static void dealCard(int value) {
        hand.add(value);
        DEALT.add(value);
        trackValues(value);
    }

    static void endHand() {
        hand.clear();
        DEALT.clear();
    }

    static String countsLine(int[] counts) {
        StringBuilder line = new StringBuilder("left");
        for (int value = 1; value < counts.length; value++) {
            line.append(' ').append(counts[value]);
        }
        return counts.length == 11 ? line + "\n" : "";
    }

    /** What a method gives, or nothing if it is not written. If it fails, the error and its line. */
    static String attempt(Supplier<Object> workOut) {
        try {
            return String.valueOf(workOut.get());
        } catch (RuntimeException | StackOverflowError error) {
            String line = Arrays.stream(error.getStackTrace())
                    .filter(place -> !place.getClassName().startsWith("j"))
                    .map(place -> " in line " + place.getLineNumber()).findFirst().orElse("");
            String name = error.getClass().getSimpleName();
            return NOT_WRITTEN.equals(error.getMessage()) ? "" : name + line;
        }
    }

    /** As many numbers as fit on one line. */
    static String numbers(double[] values, int most) {
        StringJoiner line = new StringJoiner(" ");
        Arrays.stream(values).limit(most).forEach(value -> line.add("" + (float) value));
        return line.toString();
    }

    /** One line of working. */
    static String workingLine(String part, List<Integer> cards, int[] counts) {
        String said = "";
        if (part.equals("sum")) {
            said = attempt(() -> handSum(new ArrayList<>(DEALT)));
            said += said.isEmpty() ? "" : " " + attempt(() -> isSoft(cards) ? "soft" : "hard");
        } else if (part.equals("pays")) {
            said = attempt(() -> reward(handSum(cards)));
        } else if (part.equals("mean")) {
            said = attempt(() -> meanAfterHit(cards, counts));
        // <advanced>
        } else if (part.equals("search")) {
            said = attempt(() -> searchAfterHit(cards, counts));
        } else if (part.equals("deck")) {
            said = attempt(() -> deckValue(counts));
        } else if (part.equals("features")) {
            said = attempt(() -> numbers(features(counts), 60));
            said += said.isEmpty() ? "" : "\ntrained " + numbers(TRAINED, 61);
        } else if (part.equals("estimate")) {
            said = attempt(() -> learnedValue(counts));
        } else if (part.equals("learned")) {
            said = attempt(() -> learnedSearch(cards, counts));
        // </advanced>
        }
        return said.isEmpty() ? "" : part + " " + said + "\n";
    }

    /** Your methods get copies, so asking does not change how you play. */
    static String workingInPlay(String part) {
        return workingLine(part, new ArrayList<>(DEALT), left.clone());
    }

    static String workingForAMove() {
        String lines = workingInPlay("sum") + workingInPlay("pays") + workingInPlay("mean");
        // <advanced>
        // A search is slow from a low sum, and the value of a deck is slow with many cards.
        if (DEALT.size() > 1 && DEALT.stream().mapToInt(value -> value).sum() > TARGET / 2) {
            lines += workingInPlay("search");
        }
        if (Arrays.stream(left).map(Math::abs).sum() <= 5) {
            lines += workingInPlay("deck");
        }
        // </advanced>
        return lines;
    }

    /** Answers a question such as: ask search left 1 0 0 0 1 0 0 0 0 2 hand 10 6 */
    static String answerTo(String[] words) {
        int[] counts = new int[11];
        Arrays.setAll(counts, value -> value == 0 ? 0 : Integer.parseInt(words[2 + value]));
        List<Integer> cards = new ArrayList<>();
        Arrays.stream(words, 14, words.length).forEach(word -> cards.add(Integer.valueOf(word)));
        // Deal the cards that are gone, so that all your own variables fit the question.
        endHand();
        shuffled();
        for (int value = 1; value <= 10; value++) {
            int gone = FULL_DECK[value] - counts[value] - Collections.frequency(cards, value);
            for (; gone > 0; gone--) {
                dealCard(value);
                endHand();
            }
        }
        cards.forEach(value -> dealCard(value));
        if (words[1].equals("move")) {
            return shouldHit() ? "hit\n" : "stand\n";
        }
        int[] tracked = left.clone();
        String said = workingLine(words[1], cards, counts);
        // The dealer is also told whether the method left the hand and the counts as they were.
        if (!Arrays.equals(cards.stream().sorted().toArray(), DEALT.stream().sorted().toArray())) {
            said += "hand " + numbers(cards.stream().mapToDouble(value -> value).toArray(), 60) + "\n";
        }
        boolean tellsLeft = words[1].equals("left") || !Arrays.equals(left, tracked);
        return said + countsLine(tellsLeft ? left : counts) + "done\n";
    }

    /** Works a reply out. What your methods print meanwhile goes to System.err. */
    static String withoutPrints(Supplier<String> workOut) {
        PrintStream out = System.out;
        System.setOut(System.err);
        String reply = workOut.get();
        System.setOut(out);
        return reply;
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
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ");
            if (line.equals("hit or stand?")) {
                String move = shouldHit() ? "hit\n" : "stand\n";
                String counts = wanted.contains("left") ? countsLine(left) : "";
                String working = wanted.contains("working") ? withoutPrints(() -> workingForAMove()) : "";
                out.print(counts + working + move);
                out.flush();
            } else if (words[0].equals("card")) {
                String rank = words[1];
                dealCard(rank.equals("A") ? 1 : "JQK".contains(rank) ? 10 : Integer.parseInt(rank));
            } else if (words[0].equals("reward")) {
                endHand();
            } else if (words[0].equals("shuffle")) {
                shuffled();
            } else if (words[0].equals("ask")) {
                out.print(withoutPrints(() -> answerTo(words)));
                out.flush();
            } else if (words[0].equals("tell")) {
                wanted.add(words[1]);
                out.print(words[1].equals("answers") ? "answers\n" : "");
                out.flush();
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
