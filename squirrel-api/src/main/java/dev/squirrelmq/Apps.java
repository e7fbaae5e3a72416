package dev.squirrelmq;

/** Isolated namespaces. For the admin only. */
public interface Apps extends Resources<App.Settings, App> {}
