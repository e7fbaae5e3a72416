package dev.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.springframework.asm.AnnotationVisitor;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.FieldVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/**
 * Squirrel is compiled against newer libraries than this application has. This finds a call that
 * would fail here, also on a path that no test takes, and an annotation that would be ignored.
 */
class LinkageTest {
  /** Classes that run only after a check of the version. */
  private static final String EXEMPT = ".*/(ParserLimits|SpringWeb\\$Spring6)";

  private static final String NODE = "dev/squirrelmq/(server|store|cel|cron|push|rabbitmq|http)/.*";
  private static final String SHARED_WITH_THE_NODE = "(org/slf4j|io/micrometer)/.*";

  private final Set<String> missing = new TreeSet<>();

  @Test
  void allThatSquirrelUsesOfTheApplicationsLibrariesIsThere() throws IOException {
    Resource[] files =
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:dev/squirrelmq/**/*.class");
    for (Resource file : files) {
      try (InputStream content = file.getInputStream()) {
        ClassReader user = new ClassReader(content);
        if (!user.getClassName().matches(EXEMPT)) {
          user.accept(new Uses(user.getClassName()), ClassReader.SKIP_DEBUG);
        }
      }
    }

    assertThat(files).hasSizeGreaterThan(100);
    assertThat(missing).isEmpty();
  }

  @Test
  void theApplicationGetsTheNodeButNotTheCommandLine() {
    assertThat(resource("dev/squirrelmq/server/Node.class")).isTrue();
    assertThat(resource("dev/squirrelmq/cli/Main.class")).isFalse();
    assertThat(resource("picocli/CommandLine.class")).isFalse();
  }

  /** A class is missing only if its package is there. Otherwise it is of an optional library. */
  private void check(String user, String owner, String name, String descriptor) {
    if (owner.matches("(java|dev/squirrelmq)/.*|\\[.*")
        || (user.matches(NODE) && !owner.matches(SHARED_WITH_THE_NODE))) {
      return;
    }
    boolean present = resource(owner + ".class");
    if (present
        ? !name.isEmpty() && !declares(owner, name + descriptor)
        : resource(owner.substring(0, owner.lastIndexOf('/') + 1))) {
      missing.add(user + " uses " + owner + " " + name + descriptor);
    }
  }

  private boolean resource(String name) {
    return getClass().getClassLoader().getResource(name) != null;
  }

  private static boolean declares(String type, String member) {
    ClassReader reader;
    try {
      reader = new ClassReader(type);
    } catch (IOException absent) {
      return false;
    }
    Members members = new Members();
    reader.accept(members, ClassReader.SKIP_CODE);
    return members.found.contains(member)
        || (reader.getSuperName() != null && declares(reader.getSuperName(), member))
        || List.of(reader.getInterfaces()).stream().anyMatch(parent -> declares(parent, member));
  }

  private static final class Members extends ClassVisitor {
    final Set<String> found = new TreeSet<>();

    Members() {
      super(SpringAsmInfo.ASM_VERSION);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      found.add(name + descriptor);
      return null;
    }

    @Override
    public FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      found.add(name + descriptor);
      return null;
    }
  }

  private final class Uses extends ClassVisitor {
    private final String user;

    Uses(String user) {
      super(SpringAsmInfo.ASM_VERSION);
      this.user = user;
    }

    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      check(user, Type.getType(descriptor).getInternalName(), "", "");
      return null;
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String method, String type, String signature, String[] exceptions) {
      return new MethodVisitor(api) {
        @Override
        public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
          return Uses.this.visitAnnotation(descriptor, visible);
        }

        @Override
        public void visitTypeInsn(int opcode, String owner) {
          check(user, owner, "", "");
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
          check(user, owner, name, descriptor);
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String name, String descriptor, boolean ofInterface) {
          check(user, owner, name, descriptor);
        }

        @Override
        public void visitInvokeDynamicInsn(
            String name, String descriptor, Handle bootstrap, Object... arguments) {
          for (Object argument : arguments) {
            if (argument instanceof Handle reference) {
              check(user, reference.getOwner(), reference.getName(), reference.getDesc());
            }
          }
        }
      };
    }
  }
}
