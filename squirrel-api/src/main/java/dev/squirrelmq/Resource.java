package dev.squirrelmq;

/** An app, a key, a subscription or a source. */
public interface Resource<S> {
  String name();

  S settings();

  /** Changes whenever the settings do. Over HTTP it is the entity tag. */
  String version();
}
