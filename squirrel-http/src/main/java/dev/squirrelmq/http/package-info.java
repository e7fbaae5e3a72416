/**
 * The HTTP API and the console's files. It translates; every rule and all access control are the
 * engine's.
 */
@NullMarked
package dev.squirrelmq.http;

import org.jspecify.annotations.NullMarked;
