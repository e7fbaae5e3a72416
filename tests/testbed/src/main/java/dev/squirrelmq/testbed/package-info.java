/** Real servers, node processes and receivers for tests, all on loopback and all gone at exit. */
@NullMarked
package dev.squirrelmq.testbed;

import org.jspecify.annotations.NullMarked;
