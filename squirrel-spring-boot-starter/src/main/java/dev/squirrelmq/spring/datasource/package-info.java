/** Finds the databases behind the application's data sources, and the one a thread is routed to. */
@NullMarked
package dev.squirrelmq.spring.datasource;

import org.jspecify.annotations.NullMarked;
