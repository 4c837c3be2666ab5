CFLAGS = -Wall

libintset.a: intset.o
	$(AR) rcs $@ $^

intset.o: intset.c intset.h

clean:
	rm -f *.o *.a
