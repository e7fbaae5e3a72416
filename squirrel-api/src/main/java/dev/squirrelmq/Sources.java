package dev.squirrelmq;

/** Taps on a broker's existing exchanges. For the admin and owners. */
public interface Sources extends Resources<Source.Settings, Source> {}
