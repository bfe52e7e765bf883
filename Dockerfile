FROM python:3.11-slim

WORKDIR /source
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home gradeserver \
    && install --directory --owner gradeserver /data

USER gradeserver
WORKDIR /data
ENV GRADESERVER_HOME=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["gradeserver"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
