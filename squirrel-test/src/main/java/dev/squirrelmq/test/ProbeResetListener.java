package dev.squirrelmq.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestExecutionListener;

/** Makes the {@link SquirrelProbe} forget the earlier tests of a shared context. */
final class ProbeResetListener implements TestExecutionListener {
  @Override
  public void beforeTestMethod(TestContext test) {
    if (TestContextAnnotationUtils.hasAnnotation(
        test.getTestClass(), AutoConfigureSquirrel.class)) {
      test.getApplicationContext().getBean(SquirrelProbe.BEAN, SquirrelProbe.class).reset();
    }
  }
}
