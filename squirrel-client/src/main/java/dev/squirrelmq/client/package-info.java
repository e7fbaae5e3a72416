/** Squirrel over HTTP, and the check of a signed push. */
@NullMarked
package dev.squirrelmq.client;

import org.jspecify.annotations.NullMarked;
