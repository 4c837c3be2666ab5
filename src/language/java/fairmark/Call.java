package fairmark;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** Calls one method of the student's class, or reads one constant. Reflection needs no build. */
final class Call {
    private final String className;
    private final String name;
    /** The case only asks whether there is a method of that name. */
    private final boolean asksIfDefined;
    /** Null for a constant. */
    private final List<?> given;
    /** Each argument's JSON, which is sent back if the method leaves the argument alone. */
    private final List<String> asGiven = new ArrayList<>();

    Call(String className, Request request) throws IOException {
        this.className = className;
        name = (String) request.read();
        asksIfDefined = (Boolean) request.read();
        given = (List<?>) request.read();
        while (given != null && asGiven.size() < given.size()) {
            asGiven.add((String) request.read());
        }
    }

    void runMain() throws ReflectiveOperationException {
        Method main = Class.forName(className).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) new String[0]);
    }

    /** Returns the members of the answer. */
    String make() {
        try {
            Class<?> owner = Class.forName(className);
            return given == null && !asksIfDefined ? readConstant(owner) : callMethod(owner);
        } catch (ClassNotFoundException absent) {
            return missing("There is no class named " + className + ".");
        } catch (InvocationTargetException fromConstructor) {
            return Values.raised(fromConstructor.getCause());
        } catch (Throwable error) {
            return Values.raised(error);
        }
    }

    private String readConstant(Class<?> owner) throws ReflectiveOperationException {
        for (Field field : owner.getDeclaredFields()) {
            if (field.getName().equals(name) && Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                return "\"returned\":" + Values.encode(field.get(null));
            }
        }
        return missing(owner.getSimpleName() + " has no static constant named " + name + ".");
    }

    private String callMethod(Class<?> owner) throws ReflectiveOperationException {
        List<Method> namesakes = namesakes(owner);
        if (namesakes.isEmpty()) {
            return missing(owner.getSimpleName() + " has no method named " + name + ".");
        }
        if (asksIfDefined) {
            return "\"returned\":true";
        }
        Method best = null;
        Object[] arguments = null;
        int least = Integer.MAX_VALUE;
        for (Method method : namesakes) {
            Conversion conversion = new Conversion();
            Object[] converted = convert(conversion, method.getGenericParameterTypes());
            if (converted != null && conversion.distance < least) {
                best = method;
                arguments = converted;
                least = conversion.distance;
            }
        }
        if (best == null) {
            return missing("The parameters of " + signature(namesakes.get(0)) + " do not fit.");
        }
        Object receiver = null;
        if (!Modifier.isStatic(best.getModifiers())) {
            try {
                Constructor<?> constructor = owner.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            } catch (NoSuchMethodException | InstantiationException noObject) {
                return missing(signature(best) + " is not static.");
            }
        }
        return invoke(best, receiver, arguments);
    }

    /** The order is fixed, so that a tie between overloads always ends the same way. */
    private List<Method> namesakes(Class<?> owner) {
        List<Method> found = new ArrayList<>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            List<Method> own = new ArrayList<>();
            for (Method method : type.getDeclaredMethods()) {
                boolean isFromLibrary = type.getClassLoader() == null;
                if (method.getName().equals(name) && !method.isSynthetic() && !isFromLibrary) {
                    own.add(method);
                }
            }
            if (own.size() > 1) {
                own.sort(Comparator.comparing(Method::toString));
            }
            found.addAll(own);
        }
        return found;
    }

    /** Returns null if the arguments do not fit. */
    private Object[] convert(Conversion conversion, Type[] types) {
        if (types.length != given.size()) {
            return null;
        }
        Object[] converted = new Object[types.length];
        try {
            for (int index = 0; index < types.length; index++) {
                converted[index] = conversion.convert(given.get(index), types[index]);
            }
        } catch (Conversion.Misfit misfit) {
            return null;
        }
        return converted;
    }

    private String invoke(Method method, Object receiver, Object[] arguments)
            throws IllegalAccessException {
        String[] before = new String[arguments.length];
        for (int index = 0; index < arguments.length; index++) {
            before[index] = Values.encode(arguments[index]);
        }
        String result;
        try {
            method.setAccessible(true);
            result = "\"returned\":" + Values.encode(method.invoke(receiver, arguments));
        } catch (InvocationTargetException thrown) {
            result = Values.raised(thrown.getCause());
        }
        StringJoiner afterwards = new StringJoiner(",", ",\"arguments\":[", "]");
        for (int index = 0; index < arguments.length; index++) {
            String after = Values.encode(arguments[index]);
            afterwards.add(after.equals(before[index]) ? asGiven.get(index) : after);
        }
        return result + afterwards;
    }

    private static String signature(Method method) {
        StringJoiner types = new StringJoiner(", ", method.getName() + "(", ")");
        for (Type type : method.getGenericParameterTypes()) {
            types.add(type.getTypeName().replaceAll("[\\w.]+[.$]", ""));
        }
        return types.toString();
    }

    private static String missing(String sentence) {
        return "\"missing\":" + Values.quote(sentence);
    }
}
