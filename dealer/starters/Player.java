import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A Slackjack player. Grade it with: slackjack grade Player.java
 *
 * Only moves may go to System.out. To debug, print to System.err and add --show-stderr.
 */
public class Player {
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

    static int valueOf(String rank) {
        if (rank.equals("A")) {
            return 1;
        }
        return "JQK".contains(rank) ? 10 : Integer.parseInt(rank);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ");
            if (line.equals("hit or stand?")) {
                System.out.println(shouldHit() ? "hit" : "stand");
                System.out.flush();
            } else if (words[0].equals("card")) {
                int value = valueOf(words[1]);
                hand.add(value);
                trackValues(value);
            } else if (words[0].equals("reward")) {
                hand.clear();
            } else if (words[0].equals("shuffle")) {
                shuffled();
            } else if (words[0].equals("end") || words[0].equals("error")) {
                break;
            }
        }
    }
}
