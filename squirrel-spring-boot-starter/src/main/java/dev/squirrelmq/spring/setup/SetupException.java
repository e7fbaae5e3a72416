package dev.squirrelmq.spring.setup;

/** The application cannot start as it is set up. */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final String problem;
  final String remedy;

  /** Write the problem and the remedy as whole sentences. */
  public SetupException(String problem, String remedy) {
    super(problem + " " + remedy);
    this.problem = problem;
    this.remedy = remedy;
  }
}
