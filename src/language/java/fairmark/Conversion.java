package fairmark;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gives a case's arguments the types that one method's parameters have. */
final class Conversion {
    /** The argument cannot have the parameter's type. */
    @SuppressWarnings("serial")
    static final class Misfit extends Exception {}

    /** How far the types are from the most natural ones. It decides between overloads. */
    int distance;

    Object convert(Object value, Type type) throws Misfit {
        if (type instanceof WildcardType) {
            return convert(value, ((WildcardType) type).getUpperBounds()[0]);
        }
        Class<?> wanted = erasure(type);
        if (value == null && !wanted.isPrimitive()) {
            return null;
        }
        if (wanted.isArray()) {
            return array(value, type);
        }
        for (Object form : forms(value)) {
            if (boxed(wanted).isInstance(form)) {
                distance += boxed(wanted) == form.getClass() ? 0 : 1;
                return filled(form, value, type);
            }
            distance += 2;
        }
        if (wanted.isEnum()) {
            for (Object constant : wanted.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(value)) {
                    return constant;
                }
            }
        }
        throw new Misfit();
    }

    /** What a value can become, the most natural first. A container is still empty. */
    private static Object[] forms(Object value) {
        if (value instanceof BigInteger) {
            BigInteger whole = (BigInteger) value;
            int bits = whole.bitLength();
            return new Object[] {
                bits < 32 ? (Object) whole.intValue() : null,
                bits < 64 ? (Object) whole.longValue() : null,
                whole,
                whole.doubleValue(),
                whole.floatValue(),
                bits < 16 ? (Object) whole.shortValue() : null,
                bits < 8 ? (Object) whole.byteValue() : null,
                new BigDecimal(whole)
            };
        } else if (value instanceof Double) {
            Double real = (Double) value;
            return new Object[] {
                real, real.floatValue(), Double.isFinite(real) ? BigDecimal.valueOf(real) : null
            };
        } else if (value instanceof String) {
            String text = (String) value;
            return new Object[] {
                text, text.length() == 1 ? (Object) text.charAt(0) : null, new StringBuilder(text)
            };
        } else if (value instanceof Map) {
            return new Object[] {new LinkedHashMap<>(), new TreeMap<>()};
        } else if (value instanceof Set) {
            return new Object[] {new LinkedHashSet<>(), new TreeSet<>()};
        } else if (value instanceof Collection) {
            return new Object[] {
                new ArrayList<>(),
                new LinkedList<>(),
                new ArrayDeque<>(),
                new Stack<>(),
                new PriorityQueue<>(),
                new LinkedHashSet<>(),
                new TreeSet<>()
            };
        }
        return new Object[] {value, value instanceof Character ? value.toString() : null};
    }

    @SuppressWarnings("unchecked")
    private Object filled(Object form, Object value, Type type) throws Misfit {
        if (form instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                Object key = convert(entry.getKey(), parameter(type, 0));
                Object item = convert(entry.getValue(), parameter(type, 1));
                ((Map<Object, Object>) form).put(key, item);
            }
        } else if (form instanceof Collection) {
            for (Object item : (Collection<?>) value) {
                ((Collection<Object>) form).add(convert(item, parameter(type, 0)));
            }
        }
        return form;
    }

    private Object array(Object value, Type type) throws Misfit {
        if (value instanceof String && type == char[].class) {
            distance += 4;
            return ((String) value).toCharArray();
        }
        if (!(value instanceof Collection)) {
            throw new Misfit();
        }
        Type itemType =
                type instanceof GenericArrayType
                        ? ((GenericArrayType) type).getGenericComponentType()
                        : erasure(type).getComponentType();
        Object array = Array.newInstance(erasure(itemType), ((Collection<?>) value).size());
        int index = 0;
        for (Object item : (Collection<?>) value) {
            Array.set(array, index++, convert(item, itemType));
        }
        return array;
    }

    /** The `Integer` of `List<Integer>`. */
    private static Type parameter(Type type, int index) {
        if (!(type instanceof ParameterizedType)) {
            return Object.class;
        }
        return ((ParameterizedType) type).getActualTypeArguments()[index];
    }

    private static Class<?> erasure(Type type) {
        if (type instanceof ParameterizedType) {
            return erasure(((ParameterizedType) type).getRawType());
        } else if (type instanceof TypeVariable) {
            return erasure(((TypeVariable<?>) type).getBounds()[0]);
        } else if (type instanceof GenericArrayType) {
            Class<?> item = erasure(((GenericArrayType) type).getGenericComponentType());
            return Array.newInstance(item, 0).getClass();
        }
        return (Class<?>) type;
    }

    private static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0).getClass() : type;
    }
}
