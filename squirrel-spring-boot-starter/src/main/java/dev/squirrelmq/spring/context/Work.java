package dev.squirrelmq.spring.context;

/** An application's handling of one message. */
public interface Work {
  void run() throws Exception;
}
