package fairmark.junit;

/** Thrown in place of code that cannot be run. It fails the test even if the test catches it. */
public final class Rejected extends Error {
    private static final long serialVersionUID = 1;

    static volatile Rejected latest;

    final String kind;

    public Rejected(String kind, String message) {
        super(message);
        this.kind = kind;
        latest = this;
    }
}
